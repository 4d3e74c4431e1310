package dev.headway.run.harness;

import dev.headway.testing.server.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** A script that replaces a site's program, and records how it was called. */
public record FakeProgram(Path file) {
  /** The body runs after the call has been recorded. */
  public static FakeProgram write(Path file, String body) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(
        file, "#!/bin/sh\n(IFS='\t'; printf '%s\\n' \"$*\") >> \"$0.calls\"\n" + body + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
    return new FakeProgram(file);
  }

  /** The arguments of each call. */
  public List<List<String>> calls() throws IOException {
    return Await.lines(Path.of(file + ".calls")).stream()
        .map(line -> List.of(line.split("\t", -1)))
        .toList();
  }
}
