# Applies the rules of confine.pl as mounts, in a mount namespace that only this process uses.
package Mounts;

## no critic (RequireUseWarnings)
use strict;
use Linux ();

my %MS = (
    RDONLY => 1,      NOSUID => 2,      NODEV      => 4,       NOEXEC => 8, REMOUNT => 0x20,
    BIND   => 0x1000, REC    => 0x4000, UNBINDABLE => 0x20000, SLAVE  => 0x80000,
);

sub try_mount {
    my ($source, $target, $type, $flags, $options) = @_;
    return Linux::try_call('mount', $source || 0, $target, $type || 0, $flags, $options || 0) == 0;
}

sub mount {
    my @arguments = @_;
    return try_mount(@arguments) || Linux::fail("mount $arguments[1]: $!");
}

sub mount_empty {
    my ($target) = @_;
    return mount('tmpfs', $target, 'tmpfs', $MS{NOSUID} | $MS{NODEV}, 'size=4k,mode=755');
}

# Remounts a path read-only. The existing flags are repeated, because a user namespace may not clear
# the flags of an inherited mount.
sub make_read_only {
    my ($target, $more) = @_;
    my $status = "\0" x 128;
    Linux::try_call('statfs', $target, $status);
    my $flags = unpack('x80 Q', $status) & ($MS{NOSUID} | $MS{NODEV} | $MS{NOEXEC});
    return try_mount(0, $target, 0, $MS{REMOUNT} | $MS{BIND} | $MS{RDONLY} | $flags | ($more // 0));
}

# Prevents paths from being renamed or removed. Linux refuses both for anything that is a mount
# point anywhere in the namespace. The mount is made through a second bind mount of the parent, so
# the original path is not a mount boundary and files can still be renamed into it.
sub pin {
    my ($folder, @paths) = @_;
    mount_empty($folder);
    mount(0, $folder, 0, $MS{UNBINDABLE});
    mkdir "$folder/empty";
    mount_empty("$folder/empty");
    my %views;
    for my $path (@paths) {
        my ($parent, $name) = Linux::parent_and_name($path);
        if (!$views{$parent}) {
            my $view = "$folder/" . keys %views;
            mkdir $view;
            try_mount($parent, $view, 0, $MS{BIND}) or mount($parent, $view, 0, $MS{BIND} | $MS{REC});
            $views{$parent} = $view;
        }
        my $entry  = Linux::open_file("$views{$parent}/$name", qw(PATH NOFOLLOW));
        my $target = '/proc/self/fd/' . fileno $entry;
        mount(-l $path ? '/dev/null' : "$folder/empty", $target, 0, $MS{BIND});
    }
    return;
}

# Replaces small files by read-only copies that belong to the account.
sub replace_with_own_copies {
    my ($folder, @paths) = @_;
    return if !@paths;
    mount('tmpfs', $folder, 'tmpfs', $MS{NOSUID} | $MS{NODEV}, 'size=4m');
    for my $number (keys @paths) {
        my ($path, $copy) = ($paths[$number], "$folder/$number");
        syswrite Linux::open_file($copy, qw(WRONLY CREAT)), Linux::read_file($path);
        mount($copy, $path, 0, $MS{BIND});
        make_read_only($path) or Linux::fail("mount $path: $!");
    }
    return;
}

sub make_folders {
    my ($path) = @_;
    return 1 if -d $path;
    make_folders((Linux::parent_and_name($path))[0]);
    return mkdir($path) || Linux::fail("$path: $!");
}

# Hides a file by mounting /dev/null over it with NODEV. No account can open a device on such a
# mount.
sub hide_file {
    my ($device, $path) = @_;
    return if !-e $path;
    mount('/proc/self/fd/' . fileno $device, $path, 0, $MS{BIND});
    return make_read_only($path, $MS{NODEV}) || Linux::fail("mount $path: $!");
}

# Bind-mounts a path that was opened earlier, and creates its mount point if a hidden folder covers it.
sub bind_again {
    my ($source, $path, @hidden_folders) = @_;
    if (grep { index($path, "$_/") == 0 } @hidden_folders) {
        make_folders(-d $source ? $path : (Linux::parent_and_name($path))[0]);
        -e $path or Linux::open_file($path, qw(WRONLY CREAT));
    }
    return mount('/proc/self/fd/' . fileno $source, $path, 0, $MS{BIND} | $MS{REC});
}

# Applies the rules. $folder is mounted over as a working area, so a rule must hide it.
sub apply {
    my ($folder, $rules) = @_;
    mount(0, q{/}, 0, $MS{SLAVE} | $MS{REC});
    mount('proc', '/proc', 'proc', $MS{NOSUID} | $MS{NODEV} | $MS{NOEXEC});
    my @mounted = map { (split /[ ]/x)[4] =~ s/\\([0-7]{3})/chr oct $1/xger }
      split /\n/x, Linux::read_file('/proc/self/mountinfo');
    my %sources = map { $_ => Linux::open_file($_, 'PATH') } '/dev/null', Linux::paths($rules, qw(read write));
    my %targets = map { $_ => readlink } Linux::paths($rules, 'link');
    my @hidden_folders;
    my %apply = (
        hide => sub {
            my ($path) = @_;
            return hide_file($sources{'/dev/null'}, $path) if !-d $path;
            push @hidden_folders, $path;
            return mount_empty($path);
        },
        link => sub {
            my ($path) = @_;
            make_folders((Linux::parent_and_name($path))[0]);
            return symlink $targets{$path}, $path;
        },
        read => sub {
            my ($path) = @_;
            bind_again($sources{$path}, $path, @hidden_folders);
            # Failures are ignored: such a submount is covered by another mount, or is unreachable.
            make_read_only($_) for grep { index($_, "$path/") == 0 } @mounted;
            return make_read_only($path) || Linux::fail("mount $path: $!");
        },
        write => sub {
            my ($path) = @_;
            return bind_again($sources{$path}, $path, @hidden_folders);
        },
    );
    replace_with_own_copies($folder, Linux::paths($rules, 'own'));
    pin($folder, Linux::paths($rules, 'pin'));
    $apply{ $_->[0] }->($_->[1]) for grep { $apply{ $_->[0] } } @{$rules};
    make_read_only($_) or Linux::fail("mount $_: $!") for @hidden_folders;
    return;
}

1;
