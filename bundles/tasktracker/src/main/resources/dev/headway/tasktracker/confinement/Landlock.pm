# Applies the rules of confine.pl with Landlock.
package Landlock;

## no critic (RequireUseWarnings)
use strict;
use Linux ();

# Landlock can only allow, and always a whole tree. So a folder that holds an exception is not
# allowed itself, and each of its other entries is.
sub allow {
    my ($ruleset, $path, $rights, $exceptions) = @_;
    return if ($exceptions->{$path} // q{}) eq 'itself' || -l $path;
    if ($exceptions->{$path}) {
        opendir my $entries, $path or return;
        # The folders of other processes come and go, and hold nothing for a job to change.
        my $skipped = $path eq '/proc' ? qr/\A(?:[.][.]?|\d+)\z/x : qr/\A[.][.]?\z/x;
        my $prefix  = $path eq q{/}    ? $path                     : "$path/";
        allow($ruleset, "$prefix$_", $rights, $exceptions) for grep { !/$skipped/x } readdir $entries;
    }
    elsif (my $entry = Linux::try_open($path, qw(PATH NOFOLLOW))) {
        my $of_files = 0x14006;
        my $rule     = pack 'Ql', -d $entry ? $rights : $rights & $of_files, fileno $entry;
        # It refuses what is not of a file system of its own, which it does not restrict either.
        Linux::try_call('landlock_add_rule', $ruleset, 1, $rule, 0);
    }
    return;
}

sub exceptions {
    my @denied = @_;
    my %exceptions;
    for my $path (@denied) {
        my $above = $path;
        $exceptions{ $above = (Linux::parent_and_name($above))[0] } = 'within' while $above ne q{/};
    }
    return { %exceptions, map { $_ => 'itself' } @denied };
}

# Returns Landlock's version.
sub enter {
    my ($rules) = @_;
    my $version = Linux::call('landlock_create_ruleset', 0, 0, 1);
    $version >= 3 or Linux::fail('before Linux 6.2, Landlock lets a job empty any file');
    # Reading a file, and from version 9 connecting to a socket; and every way of changing a tree.
    my ($reading, $writing) = (0x4 | ($version >= 9 ? 0x10000 : 0), 0x7ff2);
    my $signals = $version >= 6 ? 2 : 0;
    my $ruleset = Linux::call('landlock_create_ruleset', pack('Q3', $reading | $writing, 0, $signals), 24, 0);
    my $unreadable = exceptions(Linux::paths($rules, 'hide'));
    my $unwritable = exceptions(Linux::paths($rules, qw(hide read)), grep { -l } Linux::paths($rules, 'pin'));
    allow($ruleset, $_, $reading, $unreadable) for q{/}, Linux::paths($rules, qw(read write));
    allow($ruleset, $_, $writing, $unwritable) for q{/}, Linux::paths($rules, 'write');
    # PR_SET_NO_NEW_PRIVS, without which Landlock refuses.
    Linux::call('prctl', 38, 1, 0, 0, 0);
    Linux::call('landlock_restrict_self', $ruleset, 0);
    return $version;
}

1;
