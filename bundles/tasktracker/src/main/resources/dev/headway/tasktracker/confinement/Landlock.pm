# Applies the rules of confine.pl with Landlock.
package Landlock;

## no critic (RequireUseWarnings)
use strict;
use Linux ();

# Grants rights on a path. Landlock has no deny rules, and an allow rule always covers a whole tree.
# A folder that contains an exception is therefore not allowed itself, and each of its other entries
# is allowed separately.
sub allow {
    my ($ruleset, $path, $rights, $exceptions) = @_;
    return if ($exceptions->{$path} // q{}) eq 'itself' || -l $path;
    if ($exceptions->{$path}) {
        opendir my $entries, $path or return;
        # Skip the folders of processes in /proc. They come and go, and a job has nothing to change
        # in them.
        my $skipped = $path eq '/proc' ? qr/\A(?:[.][.]?|\d+)\z/x : qr/\A[.][.]?\z/x;
        my $prefix  = $path eq q{/}    ? $path                     : "$path/";
        allow($ruleset, "$prefix$_", $rights, $exceptions) for grep { !/$skipped/x } readdir $entries;
    }
    elsif (my $entry = Linux::try_open($path, qw(PATH NOFOLLOW))) {
        my $of_files = 0x14006;
        my $rule     = pack 'Ql', -d $entry ? $rights : $rights & $of_files, fileno $entry;
        # The error is ignored: Landlock rejects files of internal file systems, but does not
        # restrict them either.
        Linux::try_call('landlock_add_rule', $ruleset, 1, $rule, 0);
    }
    return;
}

# Maps each denied path to 'itself', and each of its ancestors to 'within'.
sub exceptions {
    my @denied = @_;
    my %exceptions;
    for my $path (@denied) {
        my $above = $path;
        $exceptions{ $above = (Linux::parent_and_name($above))[0] } = 'within' while $above ne q{/};
    }
    return { %exceptions, map { $_ => 'itself' } @denied };
}

# Restricts this process by the rules, and returns Landlock's ABI version.
sub enter {
    my ($rules) = @_;
    my $version = Linux::call('landlock_create_ruleset', 0, 0, 1);
    $version >= 3 or Linux::fail('before Linux 6.2, Landlock lets a job empty any file');
    # The read rights are reading a file and, from version 9, connecting to a socket. The write
    # rights are all the ways of changing a tree.
    my ($reading, $writing) = (0x4 | ($version >= 9 ? 0x10000 : 0), 0x7ff2);
    my $signals = $version >= 6 ? 2 : 0;
    my $ruleset = Linux::call('landlock_create_ruleset', pack('Q3', $reading | $writing, 0, $signals), 24, 0);
    my $unreadable = exceptions(Linux::paths($rules, 'hide'));
    my $unwritable = exceptions(Linux::paths($rules, qw(hide read)), grep { -l } Linux::paths($rules, 'pin'));
    allow($ruleset, $_, $reading, $unreadable) for q{/}, Linux::paths($rules, qw(read write));
    allow($ruleset, $_, $writing, $unwritable) for q{/}, Linux::paths($rules, 'write');
    # PR_SET_NO_NEW_PRIVS, which Landlock requires.
    Linux::call('prctl', 38, 1, 0, 0, 0);
    Linux::call('landlock_restrict_self', $ruleset, 0);
    return $version;
}

1;
