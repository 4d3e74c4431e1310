package dev.headway.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.io.BootId;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.settings.ServerSettings;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** The folder that holds a site's settings, its drop-ins and its server's data. */
public record Home(Path folder) {
  /**
   * The home is private to its owner, because the store holds the projects, whose files often
   * contain passwords.
   */
  public static final FileAttribute<?> OWNER_ONLY =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

  public Home {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw RefusedException.invalid("The home, %s, is not a folder.".formatted(folder));
    }
  }

  /**
   * Returns the settings of {@code conf/headway.properties}, overridden by a command's options.
   *
   * @param state where the store and the worker keep their files; they are durable only if this is
   *     the home
   */
  public Settings settings(OsgiFramework framework, Path state, Map<String, String> options)
      throws IOException {
    return settings(framework, state, options, LoggerFactory.getLogger(Home.class)::warn);
  }

  /**
   * Reads the settings of a server or a worker, and sets up its logging with them. Warnings about
   * the settings file are held back until then, so that they reach the log file in its format.
   */
  Settings settingsWithLogging(OsgiFramework framework, Map<String, String> options)
      throws IOException {
    List<String> warnings = new ArrayList<>();
    try {
      Settings settings = settings(framework, folder, options, warnings::add);
      ProcessLogging.start(settings);
      return settings;
    } finally {
      warnings.forEach(LoggerFactory.getLogger(Home.class)::warn);
    }
  }

  private Settings settings(
      OsgiFramework framework, Path state, Map<String, String> options, Consumer<String> warnings)
      throws IOException {
    Map<String, String> values =
        settingsFile().read(framework.service(ProjectReader.class), warnings);
    values.putAll(options);
    values.put(ProcessSettings.VERSION.key(), Release.version());
    Settings plain =
        new Settings(
            folder,
            state,
            state.equals(folder),
            Clock.system(zone(values.getOrDefault(ServerSettings.TIME_ZONE.key(), "").strip())),
            values);
    boolean isServed = plain.durable() && Files.exists(folder.resolve("server.pid"));
    Clock clock =
        MachineClock.open(plain, Optional.of(folder.resolve("clock")).filter(any -> isServed));
    return new Settings(folder, state, plain.durable(), clock, values);
  }

  private static ZoneId zone(String name) {
    try {
      return name.isEmpty() ? ZoneId.systemDefault() : ZoneId.of(name, ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw RefusedException.invalid(
          "The setting default.timezone.id must be a zone such as Europe/Berlin, not '%s'."
              .formatted(name));
    }
  }

  /** Returns what the settings file sets, without defaults. */
  public Map<String, String> writtenSettings(ProjectReader reader) throws IOException {
    return settingsFile().read(reader, warning -> {});
  }

  /** Adds settings to the end of the settings file, under a heading. */
  public void addSettings(String heading, Map<String, String> values) throws IOException {
    create();
    settingsFile().append(heading, values);
  }

  private SettingsFile settingsFile() {
    return new SettingsFile(folder.resolve("conf/headway.properties"));
  }

  public Path create() throws IOException {
    return Files.createDirectories(folder, OWNER_ONLY);
  }

  /** Writes a file atomically. At no moment can anybody but its owner read it. */
  public static void writePrivately(Path file, String text) throws IOException {
    Path temporaryFile = Files.createTempFile(requireNonNull(file.getParent()), "draft", ".part");
    Files.move(Files.writeString(temporaryFile, text), file, StandardCopyOption.ATOMIC_MOVE);
  }

  /**
   * Returns an id that stays the same until the machine restarts, and differs from that of any
   * other home, including a copy of this one.
   */
  public String identity() throws IOException {
    Path file = Files.createDirectories(folder.resolve("store")).resolve("server.id");
    if (!Files.exists(file)) {
      writePrivately(file, UUID.randomUUID() + "\n");
    }
    return Hashes.of(
        Files.readString(file)
            + folder.toRealPath()
            + Files.readAttributes(file, BasicFileAttributes.class).fileKey()
            + BootId.id().orElse(""));
  }

  /**
   * Locks the home for this process until the channel is closed. The operating system releases the
   * lock when the process dies, so a crash leaves nothing to clean up.
   */
  public FileChannel lock() throws IOException {
    Path file = create().resolve("server.pid");
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (channel.tryLock() == null) {
      channel.close();
      throw RefusedException.conflict(
          "Another Headway server or worker, process %s, is using %s. Stop it, or choose another folder with --home."
              .formatted(Files.readString(file).strip(), folder));
    }
    // Overwrite the old text in place, which needs no free space on a full disk.
    channel.truncate(channel.write(UTF_8.encode(ProcessHandle.current().pid() + "\n")));
    settingsFile().writeTemplate();
    Files.createDirectories(folder.resolve("jobtypes"));
    return channel;
  }

  /**
   * Returns the URL of the PostgreSQL database that a server on this home last used, unless a
   * server has used SQLite since.
   */
  public Optional<String> lastDatabase() throws IOException {
    Path file = folder().resolve("store/elsewhere");
    return Files.exists(file) ? Optional.of(Files.readString(file).strip()) : Optional.empty();
  }

  public void recordDatabase(Optional<String> url) throws IOException {
    Path file = folder().resolve("store/elsewhere");
    if (url.isEmpty()) {
      Files.deleteIfExists(file);
      return;
    }
    Files.createDirectories(folder().resolve("store"));
    // The rest of the URL may hold a password.
    Files.writeString(file, url.get().split("\\?", 2)[0] + "\n");
  }
}
