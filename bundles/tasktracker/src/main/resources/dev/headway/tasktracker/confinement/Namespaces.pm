# Puts this process in its project's user and pid namespaces, and in a mount namespace of its own.
package Namespaces;

## no critic (RequireUseWarnings)
use strict;
use Linux ();
use Mounts ();

# clone, unshare and setns, as the processor's 32-bit programs call them.
my %NUMBERS_32 = (amd64 => [120, 310, 346], aarch64 => [120, 337, 375], riscv64 => [220, 97, 268]);
my %LOCK       = (SH => 1, EX => 2, NB => 4, UN => 8);
my %CLONE      = (NEWNS => 0x20000, NEWUSER => 0x10000000, NEWPID => 0x20000000);
my $is_root    = $> == 0;

# The first process of a project's pid namespace, whose end would end all the others. It leaves
# once nobody holds init.users and it is alone.
sub be_init {
    my ($folder, $pid_file, $ready) = @_;
    # With the same pids in every namespace, jobs would share names such as /tmp/out.$$.
    my $most = Linux::read_file('/proc/sys/kernel/pid_max');
    if (my $counter = $$ == 1 && Linux::try_open('/proc/sys/kernel/ns_last_pid', 'WRONLY')) {
        syswrite $counter, 1000 + int rand($most - 2000);
    }
    my $users = Linux::open_file("$folder/init.users", 'RDWR');
    chdir q{/};
    open STDIN,  '<', '/dev/null' or exit 1;
    open STDOUT, '>', '/dev/null' or exit 1;
    open STDERR, '>', '/dev/null' or exit 1;
    local $0 = 'headway-init';
    local $SIG{CHLD} = 'IGNORE';
    close $ready;
    while (flock($users, $LOCK{EX}) && kill 0, -1) {
        flock $users, $LOCK{UN};
        sleep 1;
    }
    close $pid_file;
    exit 0;
}

sub start_init {
    my ($folder, $pid_file, @locks) = @_;
    my $starter = fork // Linux::fail("fork: $!");
    if ($starter) {
        waitpid $starter, 0;
        return $? == 0 || exit 125;
    }
    close $_ for @locks;
    my ($user, $group) = ($>, 0 + $));
    Linux::call('setsid');
    # Root makes no user namespace, in which it would lose its power over other accounts' files.
    Linux::call('unshare', $CLONE{NEWPID} | ($is_root ? 0 : $CLONE{NEWUSER}));
    if (!$is_root) {
        Linux::write_file('/proc/self/setgroups', 'deny');
        Linux::write_file('/proc/self/uid_map',   "$user $user 1");
        Linux::write_file('/proc/self/gid_map',   "$group $group 1");
    }
    pipe my $waiting, my $ready or Linux::fail("pipe: $!");
    my $init = fork // Linux::fail("fork: $!");
    be_init($folder, $pid_file, $ready) if !$init;
    close $ready;
    Linux::read_all($waiting);
    syswrite $pid_file, sprintf "%-10d\n", $init or Linux::fail("$folder/init.pid: $!");
    exit 0;
}

# A project's jobs share their pids, so that one can stop what another started. The init holds the
# lock on init.pid, which tells a live one from a pid that has been reused.
sub join_namespaces {
    my ($folder) = @_;
    my $users = Linux::open_file("$folder/init.users", qw(RDWR CREAT));
    my $turn  = Linux::open_file($folder);
    flock $users, $LOCK{SH} and flock $turn, $LOCK{EX} or Linux::fail("flock: $!");
    my $pid_file = Linux::open_file("$folder/init.pid", qw(RDWR CREAT));
    start_init($folder, $pid_file, $users, $turn) if flock $pid_file, $LOCK{EX} | $LOCK{NB};
    my $init = 0 + Linux::read_file("$folder/init.pid");
    for my $kind ($is_root ? qw(pid) : qw(user pid)) {
        my $namespace = Linux::open_file("/proc/$init/ns/$kind");
        Linux::call('setns', fileno $namespace, 0);
    }
    return $users;
}

# In namespaces of its own a job could be rid of the mounts, and then replace what they protect.
sub bar_new_namespaces {
    my ($architecture) = @_;
    my ($load, $and, $equals, $has_bits, $return) = (0x20, 0x54, 0x15, 0x45, 6);
    my $checks = sub {
        my ($clone, $unshare, $setns) = @_;
        return (
            $load,     0, 0, 0,                  # the call's number,
            $and,      0, 0, 0xbfffffff,         # without the mark of x32
            $equals,   7, 0, 435,                # clone3 hides its flags, and the C library does without it
            $equals,   5, 0, $setns,
            $equals,   1, 0, $clone,
            $equals,   0, 2, $unshare,
            $load,     0, 0, 16,                 # its flags
            $has_bits, 1, 0, $CLONE{NEWUSER},
            $return,   0, 0, 0x7fff0000,         # allowed
            $return,   0, 0, 0x50001,            # EPERM
            $return,   0, 0, 0x50026,            # ENOSYS
        );
    };
    my @program = (
        $load, 0, 0, 4, $has_bits, 0, 11, 0x80000000,    # whether the call is a 64-bit one
        $checks->(map { Linux::call_number($_) } qw(clone unshare setns)),
        $checks->(@{ $NUMBERS_32{$architecture} }),
    );
    my $filter = pack '(SCCL)*', @program;
    # The flag keeps older kernels from slowing the process down against speculation.
    return Linux::call('seccomp', 1, 4, pack 'Sx6P', @program / 4, $filter);
}

# Only a child is in the new pid namespace. Its parent stays to pass its exit code on.
sub enter {
    my ($architecture, $folder, $rules) = @_;
    my $directory = readlink '/proc/self/cwd';
    my $users     = join_namespaces($folder);
    my $child     = fork // Linux::fail("fork: $!");
    if ($child) {
        # Whoever reads the command's output must see it end when the command closes it.
        close STDIN;
        close STDOUT;
        waitpid $child, 0;
        exit($? & 127 ? 128 + ($? & 127) : $? >> 8);
    }
    Linux::call('unshare', $CLONE{NEWNS});
    Mounts::apply($folder, $rules);
    # The old directory would be a way round the mounts.
    chdir $directory or chdir q{/};
    bar_new_namespaces($architecture);
    return;
}

1;
