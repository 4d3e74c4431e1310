#!/usr/bin/perl -w
# Confines this process, and then executes a command in it. It is written in Perl because Java 17
# cannot make these system calls. It needs only the base Perl that every Debian and Ubuntu has.
#
# usage: perl -I THIS_FOLDER confine.pl MECHANISM ARCHITECTURE FOLDER [RULE]... [supervisor] -- [COMMAND]...
#
# MECHANISM is namespaces, landlock or off. FOLDER is the project's folder, which a rule must hide.
# With no command, the script only tests the mechanism, and prints Landlock's version or 0. No
# rule's path may pass through a symbolic link, and a folder's rule must come before the rules for
# its contents:
#
#   hide=PATH    cannot be read or changed
#   read=PATH    can be read
#   write=PATH   can be read and changed, like every path that no rule covers
#   pin=PATH     a folder or a link on the way to another rule's path, which cannot be replaced
#   link=PATH    such a link inside a hidden folder, which can still be followed
#   own=PATH     a small file, which is replaced by a copy that belongs to the account
#
# With "supervisor", the process also gets its own session and the default action for every signal,
# and becomes a subreaper, which adopts the orphans among its descendants.

# Loading the modules "warnings", "Fcntl" and "Exporter" would slow the start of every supervisor.
## no critic (RequireUseWarnings)
use strict;
use Linux ();

# The capabilities that root keeps: those for files, accounts, signals, low ports, raw sockets,
# locked memory, chroot, priorities, limits and the audit log. The others would let it undo or
# bypass the rules.
my @ROOT_CAPABILITIES = (0, 1, 3, 4, 5, 6, 7, 10, 13, 14, 18, 23, 24, 29);

sub drop_privileges {
    my $kept = 0;
    $kept |= 1 << $_ for $> == 0 ? @ROOT_CAPABILITIES : ();
    my ($header, $sets) = (pack('Li', 0x20080522, 0), "\0" x 24);
    Linux::try_call('capget', $header, $sets);
    $kept &= (unpack 'L2', $sets)[1];
    Linux::call('capset', $header, pack 'L6', $kept, $kept, 0, 0, 0, 0);
    # PR_SET_NO_NEW_PRIVS, so that executing a program cannot restore the dropped capabilities.
    return Linux::call('prctl', 38, 1, 0, 0, 0);
}

my ($mechanism, $architecture, $folder) = splice @ARGV, 0, 3;
my @words;
push @words, shift @ARGV while $ARGV[0] ne '--';
shift @ARGV;
my @rules         = map  { [split /=/x, $_, 2] } grep { /=/x } @words;
my $is_supervisor = grep { $_ eq 'supervisor' } @words;
delete $ENV{PERL_BADLANG};
Linux::use_architecture($architecture);

my @ignored = $is_supervisor ? grep { ($SIG{$_} // q{}) eq 'IGNORE' } keys %SIG : ();
local @SIG{@ignored} = ('DEFAULT') x @ignored;
if ($is_supervisor) {
    Linux::call('setsid');
    # SIG_SETMASK with an empty set, because Java starts processes with some signals blocked.
    Linux::call('rt_sigprocmask', 2, "\0" x 8, 0, 8);
}

my $version = 0;
if ($mechanism eq 'namespaces') {
    require Namespaces;
    Namespaces::enter($architecture, $folder, \@rules);
}
elsif ($mechanism eq 'landlock') {
    require Landlock;
    $version = Landlock::enter(\@rules);
}
drop_privileges() if $mechanism ne 'off';
# PR_SET_CHILD_SUBREAPER
Linux::call('prctl', 36, 1, 0, 0, 0) if $is_supervisor;
if (@ARGV) {
    exec { $ARGV[0] } @ARGV or Linux::fail("$ARGV[0]: $!");
}
print "$version\n";
