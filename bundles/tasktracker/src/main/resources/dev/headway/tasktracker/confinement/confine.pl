#!/usr/bin/perl -w
# Confines itself, and then becomes a command. It is Perl because Java 17 cannot make these system
# calls, and it needs no more of Perl than every Debian and Ubuntu has.
#
# usage: perl confine.pl MECHANISM ARCHITECTURE FOLDER [RULE]... [subreaper] -- [COMMAND]...
#
# MECHANISM is namespaces or landlock. FOLDER is the project's, and must be hidden. With no command,
# this only tries the mechanism, and prints Landlock's version or 0. Each rule names a path with no
# link above it, and a folder comes before what is in it:
#
#   hide=PATH    cannot be read or changed
#   read=PATH    can be read
#   write=PATH   can be read and changed, as can all that no rule covers
#   pin=PATH     a folder or a link on the way to another rule's path, which cannot be replaced
#   link=PATH    such a link inside a hidden folder, which can still be followed
#   own=PATH     a small file, which is replaced by a copy that belongs to the account
#
# With "subreaper", the command becomes the parent of the orphans among its descendants.

# Loading the modules "warnings" and "Fcntl" would add a half to the time that this takes.
## no critic (RequireUseWarnings)
use strict;

my %GENERIC = qw(mount 40 unshare 97 setns 268 prctl 167 capget 90 capset 91 statfs 43 setsid 157
  seccomp 277 clone 220);
my %NUMBERS = (
    amd64 => {
        qw(mount 165 unshare 272 setns 308 prctl 157 capget 125 capset 126 statfs 137 setsid 112
          seccomp 317 clone 56)
    },
    aarch64 => \%GENERIC,
    riscv64 => \%GENERIC,
);

# clone, unshare and setns, as the processor's 32-bit programs call them.
my %NUMBERS_32 = (amd64 => [120, 310, 346], aarch64 => [120, 337, 375], riscv64 => [220, 97, 268]);
my %LANDLOCK_CALLS = qw(landlock_create_ruleset 444 landlock_add_rule 445 landlock_restrict_self 446);

my %O     = (RDONLY => 0, WRONLY => 1, RDWR => 2, CREAT => 0x40, PATH => 0x200000);
my %LOCK  = (SH => 1, EX => 2, NB => 4, UN => 8);
my %CLONE = (NEWNS => 0x20000, NEWUSER => 0x10000000, NEWPID => 0x20000000);
my %MS    = (
    RDONLY => 1,      NOSUID => 2,      NODEV      => 4,       NOEXEC => 8, REMOUNT => 0x20,
    BIND   => 0x1000, REC    => 0x4000, UNBINDABLE => 0x20000, SLAVE  => 0x80000,
);

# What root keeps: its power over files and accounts, low ports, raw sockets, locked memory,
# chroot, priorities, limits and the audit log. The rest would let it undo or bypass the rules.
my @ROOT_CAPABILITIES = (0, 1, 3, 4, 5, 6, 7, 10, 13, 14, 18, 23, 24, 29);

my ($mechanism, $architecture, $folder) = splice @ARGV, 0, 3;
my @words;
push @words, shift @ARGV while $ARGV[0] ne '--';
shift @ARGV;
my @rules = map { [split /=/x, $_, 2] } grep { /=/x } @words;
$O{NOFOLLOW} = $architecture eq 'aarch64' ? 0x8000 : 0x20000;
my $is_root = $> == 0;
delete $ENV{PERL_BADLANG};

sub fail {
    my ($what) = @_;
    syswrite STDOUT, "Error: The job could not be confined: $what\n";
    exit 125;
}

sub try_call {
    my ($name, @arguments) = @_;
    return syscall 0 + ($LANDLOCK_CALLS{$name} // $NUMBERS{$architecture}{$name}), @arguments;
}

sub call {
    my ($name, @arguments) = @_;
    my $result = try_call($name, @arguments);
    return $result >= 0 ? $result : fail("$name: $!");
}

sub open_file {
    my ($path, $flags) = @_;
    sysopen my $file, $path, $flags, oct 600 or fail("$path: $!");
    return $file;
}

sub read_all {
    my ($file) = @_;
    local $/ = undef;
    return readline($file) // q{};
}

sub write_file {
    my ($path, $text) = @_;
    return syswrite(open_file($path, $O{WRONLY}), $text) // fail("$path: $!");
}

sub paths {
    my @kinds = @_;
    my %kinds = map { $_ => 1 } @kinds;
    return map { $_->[1] } grep { $kinds{ $_->[0] } } @rules;
}

sub parent_and_name {
    my ($path) = @_;
    my ($parent, $name) = $path =~ m{\A(.*)/([^/]+)\z}xs;
    return ($parent || q{/}, $name);
}

sub drop_privileges {
    my $kept = 0;
    $kept |= 1 << $_ for $is_root ? @ROOT_CAPABILITIES : ();
    my ($header, $sets) = (pack('Li', 0x20080522, 0), "\0" x 24);
    syscall 0 + $NUMBERS{$architecture}{capget}, $header, $sets;
    $kept &= (unpack 'L2', $sets)[1];
    call('capset', $header, pack 'L6', $kept, $kept, 0, 0, 0, 0);
    # PR_SET_NO_NEW_PRIVS: no program gives them back.
    return call('prctl', 38, 1, 0, 0, 0);
}

# The first process of a project's pid namespace, whose end would end all the others. It leaves
# once nobody holds init.users and it is alone.
sub be_init {
    my ($pid_file, $ready) = @_;
    # With the same pids in every namespace, jobs would share names such as /tmp/out.$$.
    my $most = read_all(open_file('/proc/sys/kernel/pid_max', $O{RDONLY}));
    if ($$ == 1 && sysopen my $last, '/proc/sys/kernel/ns_last_pid', $O{WRONLY}) {
        syswrite $last, 1000 + int rand($most - 2000);
    }
    my $users = open_file("$folder/init.users", $O{RDWR});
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
    my ($pid_file, @locks) = @_;
    my $starter = fork // fail("fork: $!");
    if ($starter) {
        waitpid $starter, 0;
        return $? == 0 || exit 125;
    }
    close $_ for @locks;
    my ($user, $group) = ($>, 0 + $));
    call('setsid');
    # Root makes no user namespace, in which it would lose its power over other accounts' files.
    call('unshare', $CLONE{NEWPID} | ($is_root ? 0 : $CLONE{NEWUSER}));
    if (!$is_root) {
        write_file('/proc/self/setgroups', 'deny');
        write_file('/proc/self/uid_map',   "$user $user 1");
        write_file('/proc/self/gid_map',   "$group $group 1");
    }
    pipe my $waiting, my $ready or fail("pipe: $!");
    my $init = fork // fail("fork: $!");
    be_init($pid_file, $ready) if !$init;
    close $ready;
    read_all($waiting);
    syswrite $pid_file, sprintf "%-10d\n", $init or fail("$folder/init.pid: $!");
    exit 0;
}

# A project's jobs share their pids, so that one can stop what another started. The init holds the
# lock on init.pid, which tells a live one from a pid that has been reused.
sub join_namespaces {
    my $users = open_file("$folder/init.users", $O{RDWR} | $O{CREAT});
    my $turn  = open_file($folder,              $O{RDONLY});
    flock $users, $LOCK{SH} and flock $turn, $LOCK{EX} or fail("flock: $!");
    my $pid_file = open_file("$folder/init.pid", $O{RDWR} | $O{CREAT});
    start_init($pid_file, $users, $turn) if flock $pid_file, $LOCK{EX} | $LOCK{NB};
    my $init = 0 + read_all(open_file("$folder/init.pid", $O{RDONLY}));
    for my $kind ($is_root ? qw(pid) : qw(user pid)) {
        my $namespace = open_file("/proc/$init/ns/$kind", $O{RDONLY});
        call('setns', fileno $namespace, 0);
    }
    return $users;
}

sub try_mount {
    my ($source, $target, $type, $flags, $options) = @_;
    return try_call('mount', $source || 0, $target, $type || 0, $flags, $options || 0) == 0;
}

sub mount {
    my @arguments = @_;
    return try_mount(@arguments) || fail("mount $arguments[1]: $!");
}

sub mount_empty {
    my ($target) = @_;
    return mount('tmpfs', $target, 'tmpfs', $MS{NOSUID} | $MS{NODEV}, 'size=4k,mode=755');
}

# A user namespace may not clear the flags that a mount came with.
sub make_read_only {
    my ($target, $more) = @_;
    my $status = "\0" x 128;
    syscall 0 + $NUMBERS{$architecture}{statfs}, $target, $status;
    my $flags = unpack('x80 Q', $status) & ($MS{NOSUID} | $MS{NODEV} | $MS{NOEXEC});
    return try_mount(0, $target, 0, $MS{REMOUNT} | $MS{BIND} | $MS{RDONLY} | $flags | ($more // 0));
}

# What is a mount point anywhere in a namespace cannot be renamed or removed in it. Mounting on a
# second view of the path leaves the first within its file system, so that files can be moved in.
sub pin {
    my @paths = @_;
    mount_empty($folder);
    mount(0, $folder, 0, $MS{UNBINDABLE});
    mkdir "$folder/empty";
    mount_empty("$folder/empty");
    my %views;
    for my $path (@paths) {
        my ($parent, $name) = parent_and_name($path);
        if (!$views{$parent}) {
            my $view = "$folder/" . keys %views;
            mkdir $view;
            try_mount($parent, $view, 0, $MS{BIND}) or mount($parent, $view, 0, $MS{BIND} | $MS{REC});
            $views{$parent} = $view;
        }
        my $entry  = open_file("$views{$parent}/$name", $O{PATH} | $O{NOFOLLOW});
        my $target = '/proc/self/fd/' . fileno $entry;
        mount(-l $path ? '/dev/null' : "$folder/empty", $target, 0, $MS{BIND});
    }
    return;
}

sub own {
    my @paths = @_;
    return if !@paths;
    mount('tmpfs', $folder, 'tmpfs', $MS{NOSUID} | $MS{NODEV}, 'size=4m');
    for my $number (keys @paths) {
        my ($path, $copy) = ($paths[$number], "$folder/$number");
        syswrite open_file($copy, $O{WRONLY} | $O{CREAT}), read_all(open_file($path, $O{RDONLY}));
        mount($copy, $path, 0, $MS{BIND});
        make_read_only($path) or fail("mount $path: $!");
    }
    return;
}

sub make_folders {
    my ($path) = @_;
    return 1 if -d $path;
    make_folders((parent_and_name($path))[0]);
    return mkdir($path) || fail("$path: $!");
}

sub apply_mounts {
    call('unshare', $CLONE{NEWNS});
    mount(0, q{/}, 0, $MS{SLAVE} | $MS{REC});
    mount('proc', '/proc', 'proc', $MS{NOSUID} | $MS{NODEV} | $MS{NOEXEC});
    my @mounted = map { (split /[ ]/x)[4] =~ s/\\([0-7]{3})/chr oct $1/xger }
      split /\n/x, read_all(open_file('/proc/self/mountinfo', $O{RDONLY}));
    my %sources = map { $_ => open_file($_, $O{PATH}) } '/dev/null', paths(qw(read write));
    my %targets = map { $_ => readlink } paths('link');
    my @covers;
    my %apply = (
        hide => sub {
            my ($path) = @_;
            return hide_file($sources{'/dev/null'}, $path) if !-d $path;
            push @covers, $path;
            return mount_empty($path);
        },
        link => sub {
            my ($path) = @_;
            make_folders((parent_and_name($path))[0]);
            return symlink $targets{$path}, $path;
        },
        read => sub {
            my ($path) = @_;
            bind_back($sources{$path}, $path, @covers);
            # One that fails is covered by another, or cannot be reached.
            make_read_only($_) for grep { index($_, "$path/") == 0 } @mounted;
            return make_read_only($path) || fail("mount $path: $!");
        },
        write => sub {
            my ($path) = @_;
            return bind_back($sources{$path}, $path, @covers);
        },
    );
    own(paths('own'));
    pin(paths('pin'));
    $apply{ $_->[0] }->($_->[1]) for grep { $apply{ $_->[0] } } @rules;
    make_read_only($_) or fail("mount $_: $!") for @covers;
    return;
}

# No account can open a device on a mount that allows none.
sub hide_file {
    my ($device, $path) = @_;
    return if !-e $path;
    mount('/proc/self/fd/' . fileno $device, $path, 0, $MS{BIND});
    return make_read_only($path, $MS{NODEV}) || fail("mount $path: $!");
}

sub bind_back {
    my ($source, $path, @covers) = @_;
    if (grep { index($path, "$_/") == 0 } @covers) {
        make_folders(-d $source ? $path : (parent_and_name($path))[0]);
        -e $path or open_file($path, $O{WRONLY} | $O{CREAT});
    }
    return mount('/proc/self/fd/' . fileno $source, $path, 0, $MS{BIND} | $MS{REC});
}

# In namespaces of its own a job could be rid of the mounts, and then replace what they protect.
sub bar_new_namespaces {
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
        $checks->(@{ $NUMBERS{$architecture} }{qw(clone unshare setns)}),
        $checks->(@{ $NUMBERS_32{$architecture} }),
    );
    my $filter = pack '(SCCL)*', @program;
    # The flag keeps older kernels from slowing the process down against speculation.
    return call('seccomp', 1, 4, pack 'Sx6P', @program / 4, $filter);
}

# Only a child is in the new pid namespace. Its parent stays to pass its exit code on.
sub enter_namespaces {
    my $directory = readlink '/proc/self/cwd';
    my $users     = join_namespaces();
    my $child     = fork // fail("fork: $!");
    if ($child) {
        # Whoever reads the command's output must see it end when the command closes it.
        close STDIN;
        close STDOUT;
        waitpid $child, 0;
        exit($? & 127 ? 128 + ($? & 127) : $? >> 8);
    }
    apply_mounts();
    # The old directory would be a way round the mounts.
    chdir $directory or chdir q{/};
    bar_new_namespaces();
    return 0;
}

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
    elsif (sysopen my $entry, $path, $O{PATH} | $O{NOFOLLOW}) {
        my $of_files = 0x14006;
        my $rule     = pack 'Ql', -d $entry ? $rights : $rights & $of_files, fileno $entry;
        # It refuses what is not of a file system of its own, which it does not restrict either.
        try_call('landlock_add_rule', $ruleset, 1, $rule, 0);
    }
    return;
}

sub exceptions {
    my @denied = @_;
    my %exceptions;
    for my $path (@denied) {
        my $above = $path;
        $exceptions{ $above = (parent_and_name($above))[0] } = 'within' while $above ne q{/};
    }
    return { %exceptions, map { $_ => 'itself' } @denied };
}

sub enter_landlock {
    my $version = call('landlock_create_ruleset', 0, 0, 1);
    $version >= 3 or fail('before Linux 6.2, Landlock lets a job empty any file');
    # Reading a file, and from version 9 connecting to a socket; and every way of changing a tree.
    my ($reading, $writing) = (0x4 | ($version >= 9 ? 0x10000 : 0), 0x7ff2);
    my $signals = $version >= 6 ? 2 : 0;
    my $ruleset = call('landlock_create_ruleset', pack('Q3', $reading | $writing, 0, $signals), 24, 0);
    my $unreadable = exceptions(paths('hide'));
    my $unwritable = exceptions(paths(qw(hide read)), grep { -l } paths('pin'));
    allow($ruleset, $_, $reading, $unreadable) for q{/}, paths(qw(read write));
    allow($ruleset, $_, $writing, $unwritable) for q{/}, paths('write');
    drop_privileges();
    call('landlock_restrict_self', $ruleset, 0);
    return $version;
}

$NUMBERS{$architecture} or fail("the system calls of $architecture are not known");
my $version = $mechanism eq 'landlock' ? enter_landlock() : enter_namespaces();
drop_privileges();
call('prctl', 36, 1, 0, 0, 0) if grep { $_ eq 'subreaper' } @words;
if (@ARGV) {
    exec { $ARGV[0] } @ARGV or fail("$ARGV[0]: $!");
}
print "$version\n";
