package dev.headway.run.confinement;

import dev.headway.testing.server.ProjectFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A job that tries a list of accesses, and prints the name of each that succeeded. No probe changes
 * anything.
 */
final class Probes {
  private final StringBuilder script =
      new StringBuilder(
          """
      try() { if (eval "$2") >/dev/null 2>&1; then echo "$1"; fi; }
      """);
  private final List<String> names = new ArrayList<>();

  static String quoted(Object word) {
    return "'" + word.toString().replace("'", "'\\''") + "'";
  }

  Probes add(String name, String command) {
    names.add(name);
    script.append("try ").append(quoted(name)).append(' ').append(quoted(command)).append('\n');
    return this;
  }

  Probes read(Path... files) {
    Stream.of(files).forEach(file -> add("read " + file, "head -c 1 " + quoted(file)));
    return this;
  }

  /** Opens each for writing, without making it. */
  Probes write(Path... files) {
    Stream.of(files)
        .forEach(
            file ->
                add("write " + file, "dd if=/dev/null conv=notrunc,nocreat of=" + quoted(file)));
    return this;
  }

  Probes create(Path... folders) {
    Stream.of(folders)
        .forEach(
            folder -> add("create in " + folder, "rm \"$(mktemp -p " + quoted(folder) + ")\""));
    return this;
  }

  Probes rename(Path... paths) {
    Stream.of(paths)
        .forEach(
            path ->
                add(
                    "rename " + path,
                    "mv -T %1$s %1$s.x && mv -T %1$s.x %1$s".formatted(quoted(path))));
    return this;
  }

  List<String> names() {
    return names;
  }

  ProjectFiles job(String... properties) {
    return ProjectFiles.script(script.toString(), properties);
  }
}
