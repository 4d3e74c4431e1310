package dev.headway.logging;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import ch.qos.logback.core.rolling.RollingPolicyBase;
import ch.qos.logback.core.rolling.RolloverFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Rotates NAME to NAME.1, NAME.1 to NAME.2, and so on. Logback's own policy reads the path as a
 * pattern, which fails on a folder with "%" in its name, and makes the new file readable by all.
 */
final class NumberedRollingPolicy extends RollingPolicyBase {
  private final Path file;
  private final int rotated;

  NumberedRollingPolicy(Path file, int rotated) {
    this.file = file;
    this.rotated = rotated;
  }

  @Override
  public String getActiveFileName() {
    return file.toString();
  }

  @Override
  public void rollover() {
    try {
      for (int number = rotated; number > 0; number--) {
        if (Files.exists(numbered(number - 1))) {
          Files.move(numbered(number - 1), numbered(number), REPLACE_EXISTING);
        }
      }
      Files.deleteIfExists(file);
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    } catch (IOException e) {
      throw new RolloverFailure("Cannot rotate " + file, e);
    }
  }

  private Path numbered(int number) {
    return number == 0 ? file : file.resolveSibling(file.getFileName() + "." + number);
  }
}
