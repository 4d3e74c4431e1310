# Puts this process in its project's user and pid namespaces, and in a mount namespace of its own.
package Namespaces;

## no critic (RequireUseWarnings)
use strict;
use Linux ();
use Mounts ();

# The system call numbers of clone, unshare and setns for 32-bit programs on each architecture.
my %NUMBERS_32 = (amd64 => [120, 310, 346], aarch64 => [120, 337, 375], riscv64 => [220, 97, 268]);
my %LOCK       = (SH => 1, EX => 2, NB => 4, UN => 8);
my %CLONE      = (NEWNS => 0x20000, NEWUSER => 0x10000000, NEWPID => 0x20000000);
my $is_root    = $> == 0;

# Runs as the init process of a project's pid namespace. Its exit would kill all the other processes
# there, so it exits only when nobody holds the lock on init.users and no other process is left.
sub run_init {
    my ($folder, $pid_file, $ready) = @_;
    # Start at a random pid. With the same pids in every namespace, jobs of different projects would
    # collide on file names such as /tmp/out.$$.
    my $pid_max = Linux::read_file('/proc/sys/kernel/pid_max');
    if (my $counter = $$ == 1 && Linux::try_open('/proc/sys/kernel/ns_last_pid', 'WRONLY')) {
        syswrite $counter, 1000 + int rand($pid_max - 2000);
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
    # Root does not create a user namespace, in which it would lose its access to other accounts'
    # files.
    Linux::call('unshare', $CLONE{NEWPID} | ($is_root ? 0 : $CLONE{NEWUSER}));
    if (!$is_root) {
        Linux::write_file('/proc/self/setgroups', 'deny');
        Linux::write_file('/proc/self/uid_map',   "$user $user 1");
        Linux::write_file('/proc/self/gid_map',   "$group $group 1");
    }
    pipe my $waiting, my $ready or Linux::fail("pipe: $!");
    my $init = fork // Linux::fail("fork: $!");
    run_init($folder, $pid_file, $ready) if !$init;
    close $ready;
    Linux::read_all($waiting);
    syswrite $pid_file, sprintf "%-10d\n", $init or Linux::fail("$folder/init.pid: $!");
    exit 0;
}

# Joins the project's namespaces, and starts their init process if there is none. A project's jobs
# share a pid namespace, so that one job can stop a process that another started. The init process
# holds the lock on init.pid, which distinguishes it from a process that has reused its pid.
sub join_namespaces {
    my ($folder) = @_;
    my $users = Linux::open_file("$folder/init.users", qw(RDWR CREAT));
    my $mutex = Linux::open_file($folder);
    flock $users, $LOCK{SH} and flock $mutex, $LOCK{EX} or Linux::fail("flock: $!");
    my $pid_file = Linux::open_file("$folder/init.pid", qw(RDWR CREAT));
    start_init($folder, $pid_file, $users, $mutex) if flock $pid_file, $LOCK{EX} | $LOCK{NB};
    my $init = 0 + Linux::read_file("$folder/init.pid");
    for my $kind ($is_root ? qw(pid) : qw(user pid)) {
        my $namespace = Linux::open_file("/proc/$init/ns/$kind");
        Linux::call('setns', fileno $namespace, 0);
    }
    return $users;
}

# Installs a seccomp filter that blocks setns and new user namespaces. In its own namespaces a job
# could remove the mounts, and then replace the files that they protect.
sub block_new_namespaces {
    my ($architecture) = @_;
    my ($load, $and, $equals, $has_bits, $return) = (0x20, 0x54, 0x15, 0x45, 6);
    my $checks = sub {
        my ($clone, $unshare, $setns) = @_;
        return (
            $load,     0, 0, 0,                  # load the call's number
            $and,      0, 0, 0xbfffffff,         # clear the x32 bit
            $equals,   7, 0, 435,                # clone3's flags cannot be read, so libc must use clone
            $equals,   5, 0, $setns,
            $equals,   1, 0, $clone,
            $equals,   0, 2, $unshare,
            $load,     0, 0, 16,                 # load the call's flags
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
    # SECCOMP_FILTER_FLAG_SPEC_ALLOW stops older kernels from turning on slow speculation
    # mitigations.
    return Linux::call('seccomp', 1, 4, pack 'Sx6P', @program / 4, $filter);
}

# Confines this process. Only a child is placed in the joined pid namespace, so this forks, and the
# parent waits and exits with the child's exit code.
sub enter {
    my ($architecture, $folder, $rules) = @_;
    my $directory = readlink '/proc/self/cwd';
    my $users     = join_namespaces($folder);
    my $child     = fork // Linux::fail("fork: $!");
    if ($child) {
        # Close the parent's copies, so that a reader sees the end of the output when the command
        # closes it.
        close STDIN;
        close STDOUT;
        waitpid $child, 0;
        exit($? & 127 ? 128 + ($? & 127) : $? >> 8);
    }
    Linux::call('unshare', $CLONE{NEWNS});
    Mounts::apply($folder, $rules);
    # Enter the working directory again, because the old reference to it would bypass the new
    # mounts.
    chdir $directory or chdir q{/};
    block_new_namespaces($architecture);
    return;
}

1;
