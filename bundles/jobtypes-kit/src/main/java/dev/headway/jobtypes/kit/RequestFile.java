package dev.headway.jobtypes.kit;

import dev.headway.core.jobtype.CommandContext;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Properties;

/**
 * The file from which a runner reads what to do. A command line is not used, because any account
 * can read it.
 */
public final class RequestFile {
  private RequestFile() {}

  /**
   * Writes the file in the format of {@link Properties}. It may hold a password, so only its owner
   * can read it.
   */
  public static Path write(CommandContext context, Map<String, String> values) throws IOException {
    Properties request = new Properties();
    request.putAll(values);
    Path file = context.scratchDirectory().resolve("request.properties");
    Files.deleteIfExists(file);
    Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try (OutputStream out = Files.newOutputStream(file)) {
      request.store(out, null);
    }
    return file;
  }
}
