package dev.headway.triggers.condition;

import static java.util.Objects.requireNonNull;

import dev.headway.core.trigger.TriggerCondition;
import dev.headway.internal.s3.ObjectPath;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The condition that a file or folder exists on the server's machine, or in S3. Each segment of the
 * path may be a glob.
 */
record FileCondition(ObjectCondition objects) implements TriggerConditionCheck {
  private static final Pattern GLOB = Pattern.compile("[*?\\[{]");

  @Override
  public Optional<String> missing(TriggerCondition.Question question) throws IOException {
    String text = requireNonNull(question.parameters().get("path"));
    if (text.startsWith(ObjectPath.SCHEME)) {
      return objects.missing(question);
    }
    Path path = Path.of(text);
    if (!path.isAbsolute()) {
      throw new IOException("its path must start with a slash");
    }
    return exists(Path.of("/"), path, 0) ? Optional.empty() : Optional.of("the file " + path);
  }

  /** Matches one path segment at a time, so that only the folders which can match are listed. */
  private static boolean exists(Path found, Path pattern, int depth) throws IOException {
    if (depth == pattern.getNameCount()) {
      return Files.exists(found);
    }
    String part = pattern.getName(depth).toString();
    if (!GLOB.matcher(part).find()) {
      return exists(found.resolve(part), pattern, depth + 1);
    }
    if (Files.isDirectory(found)) {
      try (DirectoryStream<Path> matches = Files.newDirectoryStream(found, part)) {
        for (Path match : matches) {
          if (exists(match, pattern, depth + 1)) {
            return true;
          }
        }
      }
    }
    return false;
  }
}
