# Helpers for system calls and files, used by confine.pl and its modules.
package Linux;

## no critic (RequireUseWarnings)
use strict;

my %GENERIC = qw(mount 40 unshare 97 setns 268 prctl 167 capget 90 capset 91 statfs 43 setsid 157
  seccomp 277 clone 220 rt_sigprocmask 135);
my %NUMBERS = (
    amd64 => {
        qw(mount 165 unshare 272 setns 308 prctl 157 capget 125 capset 126 statfs 137 setsid 112
          seccomp 317 clone 56 rt_sigprocmask 14)
    },
    aarch64 => \%GENERIC,
    riscv64 => \%GENERIC,
);
my %numbers    = qw(landlock_create_ruleset 444 landlock_add_rule 445 landlock_restrict_self 446);
my %open_flags = (WRONLY => 1, RDWR => 2, CREAT => 0x40, PATH => 0x200000);

# Selects the system call numbers and open flags of an architecture. Call it before anything else.
sub use_architecture {
    my ($name) = @_;
    %numbers = (%numbers, %{ $NUMBERS{$name} });
    $open_flags{NOFOLLOW} = $name eq 'aarch64' ? 0x8000 : 0x20000;
    return;
}

sub fail {
    my ($what) = @_;
    syswrite STDOUT, "Error: The job could not be confined: $what\n";
    exit 125;
}

sub call_number {
    my ($name) = @_;
    return 0 + $numbers{$name};
}

# Makes a system call. The arguments are passed without copying, so that the kernel can write to
# them.
sub try_call {    ## no critic (RequireArgUnpacking)
    return syscall call_number(shift), @_;
}

sub call {
    my ($name, @arguments) = @_;
    my $result = try_call($name, @arguments);
    return $result >= 0 ? $result : fail("$name: $!");
}

# Opens a file with the named flags, or for reading if there are none. Returns nothing on failure.
sub try_open {
    my ($path, @names) = @_;
    my $flags = 0;
    $flags |= $open_flags{$_} for @names;
    sysopen my $file, $path, $flags, oct 600 or return;
    return $file;
}

sub open_file {
    my ($path, @flags) = @_;
    return try_open($path, @flags) // fail("$path: $!");
}

sub read_all {
    my ($file) = @_;
    local $/ = undef;
    return readline($file) // q{};
}

sub read_file {
    my ($path) = @_;
    return read_all(open_file($path));
}

sub write_file {
    my ($path, $text) = @_;
    return syswrite(open_file($path, 'WRONLY'), $text) // fail("$path: $!");
}

sub parent_and_name {
    my ($path) = @_;
    my ($parent, $name) = $path =~ m{\A(.*)/([^/]+)\z}xs;
    return ($parent || q{/}, $name);
}

# Returns the paths of the rules that are of the given kinds. Each rule is a pair of a kind and a
# path.
sub paths {
    my ($rules, @kinds) = @_;
    my %kinds = map { $_ => 1 } @kinds;
    return map { $_->[1] } grep { $kinds{ $_->[0] } } @{$rules};
}

1;
