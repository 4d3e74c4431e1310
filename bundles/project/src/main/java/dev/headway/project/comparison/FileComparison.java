package dev.headway.project.comparison;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.project.Location;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.project.archive.ArchiveEntry;
import dev.headway.project.archive.ProjectArchive;
import dev.headway.project.archive.ScriptSniffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the scripts and definition files that are read or run differently than in Azkaban. */
record FileComparison(
    ProjectArchive archive, ProjectDefinition project, BiConsumer<Difference, Location> found) {
  /** Larger files are data or libraries. */
  private static final long MAX_FILE_BYTES = 1 << 20;

  private static final Pattern PRIVILEGED_PROGRAM =
      Pattern.compile(
          "(^|[;&|(`'\"]|\\b(then|do|exec)\\s)\\s*+(/usr)?(/bin/)?(sudo|su|docker|podman)\\s");

  void compare() throws IOException {
    boolean isFlow1 =
        project.nodes().stream().anyMatch(node -> node.location().file().endsWith(".job"));
    for (ArchiveEntry entry : archive.files()) {
      if (entry.isLink() || entry.size() > MAX_FILE_BYTES) {
        continue;
      }
      ByteArrayOutputStream content = new ByteArrayOutputStream();
      ScriptSniffer sniffer = new ScriptSniffer(content);
      archive.copy(entry, sniffer);
      if (sniffer.isScriptFromWindows(entry)) {
        found.accept(Difference.WINDOWS_SCRIPT, entry.location());
      }
      if (isFlow1 && entry.path().matches(".*\\.(job|properties)")) {
        compareLines(entry, content, FileComparison::differencesOfDefinition);
      } else if (sniffer.namesInterpreter() || entry.path().matches(".*\\.(sh|bash|py)")) {
        compareLines(entry, content, FileComparison::differencesOfLine);
      }
    }
  }

  private void compareLines(
      ArchiveEntry entry,
      ByteArrayOutputStream content,
      Function<String, Stream<Difference>> comparison) {
    List<String> lines = content.toString(UTF_8).lines().toList();
    for (int index = 0; index < lines.size(); index++) {
      Location place = new Location(entry.path(), index + 1);
      if (!lines.get(index).stripLeading().startsWith("#")) {
        comparison.apply(lines.get(index)).forEach(difference -> found.accept(difference, place));
      }
    }
  }

  /** A line in Latin-1 decodes to replacement characters. Both programs read such a line alike. */
  private static Stream<Difference> differencesOfDefinition(String line) {
    return line.chars().anyMatch(character -> character > 127) && !line.contains("\uFFFD")
        ? Stream.of(Difference.UTF_8_TEXT)
        : Stream.empty();
  }

  /** Compares a command, or a line of a script. */
  static Stream<Difference> differencesOfLine(String line) {
    return Stream.concat(
        PRIVILEGED_PROGRAM.matcher(line).find()
            ? Stream.of(Difference.PRIVILEGED_PROGRAM)
            : Stream.empty(),
        line.contains("JOB_OUTPUT_PROP_FILE") ? Stream.of(Difference.OUTPUT_FILE) : Stream.empty());
  }
}
