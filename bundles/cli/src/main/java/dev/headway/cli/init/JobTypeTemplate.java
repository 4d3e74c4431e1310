package dev.headway.cli.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Copies the installation's example of a job type under another name, with the jars it needs. */
record JobTypeTemplate(Path installation, JobTypeName name) {
  private static final Pattern EXAMPLE_NAME = Pattern.compile("HelloJobType|\\bhello\\b");
  private static final Pattern PROFILES =
      Pattern.compile("(?s)\\n  <!--[^\\n]*\\n  <profiles>.*</profiles>\\n");
  private static final String README =
      """
      # The job type %1$s

      ```sh
      mvn package
      mkdir -p ~/.headway/jobtypes
      cp target/jobtype-%1$s-1.0.0.jar ~/.headway/jobtypes/
      headway run flow
      ```

      `headway-sdk` is a Maven repository with Headway's API and test kit. Commit it with the project, because they are in no public
      repository. If your Maven settings have a mirror of `*`, change that to `external:*`, so that Maven reads the folder.

      `examples/jobtype-hello/README.md` in Headway's installation explains how to write and test a type.
      """;

  /** Reads every file before it writes one, so a damaged installation leaves no partial project. */
  void writeTo(Path directory) throws IOException {
    Path example = installation.resolve("examples/jobtype-hello");
    Path repository = installation.resolve("sdk/repository");
    Map<String, byte[]> files = new TreeMap<>();
    for (String part : List.of("pom.xml", "src", "flow")) {
      for (Path file : filesIn(example.resolve(part))) {
        String text = PROFILES.matcher(Files.readString(file)).replaceFirst("");
        files.put(rename(example.relativize(file).toString()), rename(text).getBytes(UTF_8));
      }
    }
    for (Path file : filesIn(repository)) {
      files.put("headway-sdk/" + repository.relativize(file), Files.readAllBytes(file));
    }
    files.put("README.md", README.formatted(name.value()).getBytes(UTF_8));
    files.put(".gitignore", "target/\n".getBytes(UTF_8));
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      Path path = directory.resolve(file.getKey());
      Files.createDirectories(requireNonNull(path.getParent()));
      Files.write(path, file.getValue());
    }
  }

  private String rename(String text) {
    return EXAMPLE_NAME
        .matcher(text)
        .replaceAll(found -> found.group().equals("hello") ? name.value() : name.className());
  }

  private static List<Path> filesIn(Path path) throws IOException {
    if (!Files.isReadable(path)) {
      throw RefusedException.invalid(
          "%s is missing or cannot be read. Unpack Headway's release again.".formatted(path));
    }
    try (Stream<Path> entries = Files.walk(path)) {
      return entries.filter(Files::isRegularFile).toList();
    }
  }
}
