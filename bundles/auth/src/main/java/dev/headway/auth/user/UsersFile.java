package dev.headway.auth.user;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.settings.UserSettings;
import dev.headway.internal.user.UsersFileContents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Azkaban's users file, read again whenever it has changed. */
final class UsersFile {
  private static final Logger LOG = LoggerFactory.getLogger(UsersFile.class);
  private static final Duration MISSING_FILE_GRACE = Duration.ofMinutes(1);

  private final Path file;
  private final Consumer<String> onRemoved;
  private final Consumer<String> onNewPassword;

  /**
   * The passwords in the last file that could be read. Removals are detected against these, so a
   * file that is briefly missing revokes nobody's tokens.
   */
  private Map<String, String> passwords = Map.of();

  private long graceEndNanos = System.nanoTime();

  private List<Object> fileStamp;
  private UsersFileContents contents;

  /**
   * A file that cannot be read at start-up stops the server. If it becomes unreadable later, the
   * previous users are kept.
   */
  UsersFile(Settings settings, Consumer<String> onRemoved, Consumer<String> onNewPassword) {
    this.onNewPassword = onNewPassword;
    this.onRemoved = onRemoved;
    file = UserSettings.USERS_FILE.from(settings);
    fileStamp = fileStamp();
    if (fileStamp.isEmpty() && UserSettings.USERS_FILE.isSetIn(settings)) {
      throw RefusedException.invalid(
          "The setting %s names %s, which is not there.".formatted(UserSettings.USERS_FILE, file));
    }
    contents = read();
  }

  synchronized UsersFileContents current() {
    List<Object> latest = fileStamp();
    if (!latest.equals(fileStamp)) {
      fileStamp = latest;
      graceEndNanos = System.nanoTime() + (latest.isEmpty() ? MISSING_FILE_GRACE.toNanos() : 0);
      try {
        contents = read();
      } catch (RefusedException e) {
        LOG.warn("{} The users stay as they were.", e.getMessage());
      }
    }
    return contents;
  }

  /**
   * Whether the file disappeared within the last minute, as it does while an editor or a deployment
   * replaces it.
   */
  synchronized boolean isTemporarilyMissing() {
    current();
    return System.nanoTime() - graceEndNanos < 0;
  }

  private UsersFileContents read() {
    if (fileStamp.isEmpty()) {
      return UsersFileContents.EMPTY;
    }
    UsersFileContents read =
        UsersFileContents.read(file, warning -> LOG.warn("{}: {}", file, warning));
    passwords.forEach(
        (name, password) -> {
          if (!read.users().containsKey(name)) {
            onRemoved.accept(name);
          } else if (!password.equals(read.passwords().get(name))) {
            onNewPassword.accept(name);
          }
        });
    passwords = read.passwords();
    return read;
  }

  /** Returns the attributes that change when the file does. Empty if there is no file. */
  private List<Object> fileStamp() {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return List.of(
          attributes.lastModifiedTime(), attributes.size(), String.valueOf(attributes.fileKey()));
    } catch (IOException e) {
      return List.of();
    }
  }

  /** Whether the file has the user with that password, in plain text or as a hash. */
  boolean accepts(String name, String password) {
    String known = current().passwords().get(name);
    return known != null
        && (Passwords.isHash(known)
            ? Passwords.matches(password, known)
            : MessageDigest.isEqual(Passwords.sha256(known), Passwords.sha256(password)));
  }
}
