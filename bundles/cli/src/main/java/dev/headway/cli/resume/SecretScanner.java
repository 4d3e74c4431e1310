package dev.headway.cli.resume;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.internal.secret.Masks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;

/** Looks for the values of secrets in files of any size. */
final class SecretScanner {

  private static final int CHUNK_BYTES = 1 << 20;

  /** The bytes of each secret in UTF-8, with one character for each byte. */
  private final List<String> secrets;

  SecretScanner(Masks masks) {
    secrets =
        masks.values().stream()
            .filter(value -> !value.isEmpty())
            .map(SecretScanner::asBytes)
            .toList();
  }

  private static String asBytes(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  boolean isInText(String text) {
    return secrets.stream().anyMatch(asBytes(text)::contains);
  }

  /** Returns whether a regular file's content or a link's target has a secret. */
  boolean isInFile(Path file) throws IOException {
    if (secrets.isEmpty()) {
      return false;
    }
    if (Files.isSymbolicLink(file)) {
      return isInText(Files.readSymbolicLink(file).toString());
    }
    int overlap = secrets.stream().mapToInt(String::length).max().orElseThrow();
    try (InputStream in = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
      String window = "";
      for (byte[] chunk = in.readNBytes(CHUNK_BYTES);
          chunk.length > 0;
          chunk = in.readNBytes(CHUNK_BYTES)) {
        window =
            window.substring(Math.max(0, window.length() - overlap))
                + new String(chunk, ISO_8859_1);
        if (secrets.stream().anyMatch(window::contains)) {
          return true;
        }
      }
      return false;
    }
  }
}
