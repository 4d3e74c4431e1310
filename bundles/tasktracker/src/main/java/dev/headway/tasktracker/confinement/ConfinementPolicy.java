package dev.headway.tasktracker.confinement;

import static dev.headway.tasktracker.confinement.FileRules.Mode.HIDE;
import static dev.headway.tasktracker.confinement.FileRules.Mode.READ;
import static dev.headway.tasktracker.confinement.FileRules.Mode.WRITE;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.io.Folders;
import dev.headway.internal.settings.EngineSettings;
import dev.headway.internal.settings.IsolationSettings;
import dev.headway.internal.settings.KafkaSettings;
import dev.headway.internal.settings.RunSettings;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.internal.settings.Setting;
import dev.headway.internal.settings.UserSettings;
import dev.headway.tasktracker.launch.FileAccess;
import dev.headway.tasktracker.os.StorageCredentials;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which paths confinement hides and which it makes read-only on this machine. {@code
 * docs/reference/security.md} gives the reasons.
 */
public final class ConfinementPolicy {

  /**
   * The paths that are read-only for a job that runs as root, because it could use them to change
   * what the machine runs.
   */
  private static final List<String> SYSTEM_PATHS =
      List.of(
          "/usr",
          "/etc",
          "/bin",
          "/sbin",
          "/lib",
          "/lib32",
          "/lib64",
          "/libx32",
          "/boot",
          "/efi",
          "/snap",
          "/opt",
          "/run/udev",
          "/var/lib/systemd",
          "/var/spool/cron",
          "/var/spool/at",
          "/var/lib/dpkg",
          "/var/lib/rpm",
          "/run/systemd",
          "/sys",
          "/proc/sys",
          "/proc/sysrq-trigger",
          "/proc/irq",
          "/proc/bus",
          "/proc/fs",
          "/proc/acpi");

  /**
   * The sockets of container engines, through which a job could start a process outside the
   * confinement.
   */
  private static final List<String> CONTAINER_SOCKETS =
      List.of(
          "/run/docker.sock",
          "/run/containerd",
          "/run/podman",
          "/run/crio",
          "/var/lib/lxd/unix.socket",
          "/var/snap/lxd/common/lxd/unix.socket");

  private static final List<String> ROOT_SOCKETS =
      List.of("/run/systemd/private", "/run/dbus/system_bus_socket");
  private static final List<String> SESSION_SOCKETS =
      List.of("bus", "systemd", "docker.sock", "podman");

  /**
   * The folders that Headway keeps in a home. They are listed separately because each may be a link
   * to another disk.
   */
  private static final List<String> HOME_FOLDERS =
      List.of("conf", "store", "uploads", "plugins", "jobtypes");

  private static final List<String> SECRET_FILES =
      List.of(
          "conf/headway.properties",
          "conf/secret.key",
          "conf/worker.token",
          "conf/azkaban-users.xml",
          "jobtypes/commonprivate.properties",
          "login.json",
          "/etc/default/headway");

  /** Matches the devices that accept disk commands although they are not block devices. */
  private static final Pattern DISK_CONTROLLER = Pattern.compile("(sg|nvme)\\d+|ng\\d+n\\d+|bsg");

  /**
   * The folder in which the launcher puts temporary files when it is started from a shell that does
   * not have the server's XDG_CACHE_HOME.
   */
  private static final String DEFAULT_TEMPORARY_FOLDER = ".cache/headway/tmp";

  private static final int FILE_TYPE = 0xF000;
  private static final int BLOCK_DEVICE = 0x6000;

  private final Settings settings;
  private final Path home;
  private final Path worker;
  private final List<Path> programs;
  private final List<Path> temporary;
  private final Path accountHome;
  private final int uid;
  private final ContainerEngineFiles containerEngine;

  public ConfinementPolicy(
      Settings settings, Path worker, InstallationPaths installation, Path engines)
      throws IOException {
    this.settings = settings;
    this.home = settings.home();
    this.worker = worker;
    this.programs = Stream.concat(installation.programs().stream(), Stream.of(engines)).toList();
    this.temporary = installation.temporary();
    this.accountHome =
        Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
    this.uid =
        (Integer)
            Files.getAttribute(
                Files.exists(Path.of("/proc/self")) ? Path.of("/proc/self") : worker, "unix:uid");
    this.containerEngine = ContainerEngineFiles.of(settings, accountHome, uid);
    for (Setting<Optional<String>> key :
        List.of(IsolationSettings.READABLE, IsolationSettings.WRITABLE)) {
      for (Path path : pathsIn(key.from(settings), home)) {
        if (isServerPath(path)) {
          throw RefusedException.invalid(
              "The setting %s names %s, which holds the server's own files. To let a project's jobs reach those, mark it as trusted."
                  .formatted(key, path));
        }
        if (settings.durable() && !Files.exists(path)) {
          throw RefusedException.invalid(
              "The setting %s names %s, which does not exist.".formatted(key, path));
        }
      }
    }
  }

  /**
   * Returns the extra paths that the server's settings, or a job type's settings, make readable or
   * writable.
   */
  public static FileAccess allowedBy(Function<String, Optional<String>> settings, Path home) {
    return FileAccess.NONE.with(
        pathsIn(settings.apply(IsolationSettings.READABLE.key()), home),
        pathsIn(settings.apply(IsolationSettings.WRITABLE.key()), home));
  }

  private static List<Path> pathsIn(Optional<String> list, Path home) {
    return list.stream()
        .flatMap(text -> Stream.of(text.replace('\0', ' ').split(",")))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .map(name -> home.resolve(name).normalize())
        .toList();
  }

  /**
   * Returns the rules for the namespace mechanism. They include rules that Landlock could enforce
   * only by making /tmp or /dev unusable.
   */
  CommandPrefix forMounts(FileAccess granted, FileAccess workerFiles) {
    FileRules rules = rules(granted, workerFiles);
    // Through the sockets of tmux and screen, a job could type into the account's terminals.
    Stream.of("/tmp/tmux-" + uid, "/run/screen")
        .forEach(folder -> rules.add(HIDE, Path.of(folder)));
    containerEngine.stateInTmp().forEach(folder -> rules.add(HIDE, folder));
    if (uid == 0) {
      // On a read-only mount, devices can still be written to, but cannot be removed.
      rules.add(READ, Path.of("/dev"));
      Stream.of("/dev/shm", "/dev/pts", "/dev/mqueue")
          .forEach(folder -> rules.add(WRITE, Path.of(folder)));
    }
    // Hide a secret file through its folder. A mount on the file itself is lost when an editor
    // replaces the file, but a mount on the folder is not.
    Stream.concat(secretFiles(), hiddenBy(granted))
        .map(file -> FileRules.resolve(file).getParent())
        .filter(
            folder ->
                folder != null
                    && !Stream.of("/", "/tmp", "/var/tmp", "/etc")
                        .map(Path::of)
                        .toList()
                        .contains(folder))
        .filter(folder -> !folder.equals(FileRules.resolve(accountHome)))
        .forEach(rules::showOnlyPresentEntries);
    List<String> words = new ArrayList<>(rules.toArguments(false));
    if (uid != 0) {
      SshIncludes.ownedByRoot(accountHome).forEach(file -> words.add("own=" + file));
    }
    return new CommandPrefix(words, rules.listedFolders());
  }

  CommandPrefix forLandlock(FileAccess granted, FileAccess workerFiles) {
    FileRules rules = rules(granted, workerFiles);
    rules.recordLandlockListings();
    return new CommandPrefix(rules.toArguments(true), rules.listedFolders());
  }

  /**
   * Creates the protected paths that are missing, because a mount can protect only a path that
   * exists, and a job could otherwise create it.
   */
  void createMountPoints() {
    new StartUpFiles(accountHome).createMissing();
    Stream.of(
            programs.stream(),
            containerEngine.configuration(),
            containerEngine.storage(),
            containerEngine.stateInTmp(),
            Stream.of(
                accountHome.resolve(".headway"), accountHome.resolve(DEFAULT_TEMPORARY_FOLDER)),
            searchPath().filter(folder -> folder.startsWith(accountHome)))
        .flatMap(paths -> paths)
        .forEach(StartUpFiles::createFolder);
  }

  /**
   * Computes the rules for the current state of the file system.
   *
   * @param workerFiles the attempt's own files in the worker's folder, which no other rule can
   *     expose
   */
  FileRules rules(FileAccess granted, FileAccess workerFiles) {
    FileRules rules = new FileRules();
    protectedPaths().forEach(path -> rules.add(READ, path));
    hiddenPaths().forEach(path -> rules.add(HIDE, path));
    // A service account's home directory is often Headway's home. The dot files of its tools are
    // not the server's files, so they stay writable.
    if (FileRules.resolve(accountHome).equals(FileRules.resolve(home))) {
      Set<Path> guarded =
          Stream.concat(protectedPaths(), hiddenPaths()).collect(Collectors.toSet());
      Folders.entries(accountHome)
          .filter(
              path -> String.valueOf(path.getFileName()).startsWith(".") && !guarded.contains(path))
          .forEach(path -> rules.add(WRITE, path));
    }
    granted.readable().stream()
        .map(Path::of)
        .flatMap(this::exposedPaths)
        .forEach(path -> rules.add(READ, path));
    granted.writable().stream()
        .map(Path::of)
        .filter(path -> !isServerPath(path))
        .forEach(path -> rules.add(WRITE, path));
    hiddenBy(granted).forEach(path -> rules.add(HIDE, path));
    workerFiles.readable().forEach(path -> rules.add(READ, Path.of(path)));
    workerFiles.writable().forEach(path -> rules.add(WRITE, Path.of(path)));
    return rules;
  }

  private static Stream<Path> hiddenBy(FileAccess access) {
    return access.hidden().stream().map(Path::of).filter(Files::exists);
  }

  private Stream<Path> protectedPaths() {
    return Stream.of(
            programs.stream(),
            Stream.of(Path.of(System.getProperty("java.home"))),
            Stream.ofNullable(System.getenv("JAVA_HOME")).map(Path::of).filter(Path::isAbsolute),
            EngineSettings.JAVA_HOME.from(settings).stream(),
            RunSettings.GLOBAL_PROPERTIES
                .from(settings)
                .filter(file -> !file.startsWith(home))
                .stream(),
            searchPath(),
            // ssh and login use the home directory in the account database, even if HOME names
            // another.
            Stream.of(accountHome, Path.of(System.getProperty("user.home")))
                .filter(Path::isAbsolute)
                .distinct()
                .flatMap(folder -> new StartUpFiles(folder).all().stream()),
            containerEngine.configuration(),
            linksOutOf("jobtypes"),
            linksOutOf("plugins"),
            uid == 0 ? SYSTEM_PATHS.stream().map(Path::of) : Stream.<Path>empty())
        .flatMap(paths -> paths);
  }

  private Stream<Path> hiddenPaths() {
    return Stream.of(
            Stream.of(
                home,
                worker,
                accountHome.resolve(".headway"),
                accountHome.resolve(DEFAULT_TEMPORARY_FOLDER)),
            temporary.stream(),
            containerEngine.storage(),
            HOME_FOLDERS.stream().map(home::resolve),
            secretFiles(),
            Stream.of(
                    CONTAINER_SOCKETS.stream(),
                    uid == 0 ? ROOT_SOCKETS.stream() : Stream.<String>empty(),
                    SESSION_SOCKETS.stream().map(name -> "/run/user/" + uid + "/" + name))
                .flatMap(names -> names)
                .map(Path::of)
                .filter(Files::exists),
            Folders.entries(Path.of("/dev")).filter(ConfinementPolicy::isReadableDisk))
        .flatMap(paths -> paths);
  }

  private Stream<Path> secretFiles() {
    return Stream.of(
            SECRET_FILES.stream().map(home::resolve),
            ServerSettings.KEY_STORE.from(settings).stream(),
            Stream.of(UserSettings.USERS_FILE.from(settings)),
            EngineSettings.MAVEN_SETTINGS.from(settings).stream(),
            KafkaSettings.CLIENT_PROPERTIES.from(settings).stream(),
            containerEngine.logins(),
            StorageCredentials.files(accountHome)
                .filter(any -> StorageCredentials.areInUse(settings)),
            Folders.entries(home.resolve("jobtypes"))
                .map(type -> type.resolve("private.properties")))
        .flatMap(paths -> paths)
        .distinct()
        .filter(Files::exists);
  }

  /**
   * Returns the targets of the links in one of the home's folders that point outside the home. They
   * must be read-only, because the server runs the code in them.
   */
  private Stream<Path> linksOutOf(String name) {
    return Folders.entries(home.resolve(name))
        .filter(Files::isSymbolicLink)
        .map(FileRules::resolve)
        .filter(target -> !target.startsWith(FileRules.resolve(home)));
  }

  private static Stream<Path> searchPath() {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(":"))
        .map(Path::of)
        .filter(Path::isAbsolute);
  }

  private static boolean isReadableDisk(Path device) {
    try {
      int type =
          (Integer) Files.getAttribute(device, "unix:mode", LinkOption.NOFOLLOW_LINKS) & FILE_TYPE;
      return (type == BLOCK_DEVICE
              || DISK_CONTROLLER.matcher(String.valueOf(device.getFileName())).matches())
          && Files.isReadable(device);
    } catch (IOException gone) {
      return false;
    }
  }

  /**
   * Returns the paths to expose for a requested readable path. For a job type's folder these are
   * its libraries, but not its properties files. The server's own files are never exposed.
   */
  private Stream<Path> exposedPaths(Path path) {
    if (path.startsWith(home.resolve("jobtypes"))
        && Files.exists(path.resolve("private.properties"))) {
      return Folders.entries(path).filter(entry -> !entry.toString().endsWith(".properties"));
    }
    return isServerPath(path) ? Stream.empty() : Stream.of(path);
  }

  private boolean isServerPath(Path path) {
    Path real = FileRules.resolve(path);
    return Stream.concat(
                Stream.of(home, home.resolve("conf"), home.resolve("jobtypes")), secretFiles())
            .anyMatch(workerFiles -> real.equals(FileRules.resolve(workerFiles)))
        || Stream.of(
                worker, home.resolve("store"), home.resolve("uploads"), home.resolve("plugins"))
            .anyMatch(workerFiles -> real.startsWith(FileRules.resolve(workerFiles)));
  }
}
