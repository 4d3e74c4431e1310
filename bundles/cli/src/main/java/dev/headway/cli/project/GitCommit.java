package dev.headway.cli.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.project.ProjectVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Asks Git which commit a project's directory is at. */
final class GitCommit {

  private static final String HEAD = "# branch.oid ";

  private GitCommit() {}

  /**
   * Returns the commit, and whether the whole working tree is clean. It is empty for a zip and for
   * a directory that Git ignores, because those may have been built from any commit.
   *
   * @param notes is told if the directory is in a working tree that Git cannot read
   */
  static Optional<ProjectVersion.Commit> of(Path source, Consumer<String> notes)
      throws IOException, InterruptedException {
    if (!Files.isDirectory(source)
        || Stream.iterate(source.toRealPath(), Objects::nonNull, Path::getParent)
            .noneMatch(folder -> Files.exists(folder.resolve(".git")))) {
      return Optional.empty();
    }
    try {
      if (git(source, "check-ignore", "--quiet", ".").waitFor() == 0) {
        return Optional.empty();
      }
      Process status =
          git(source, "status", "--porcelain=v2", "--branch", "--untracked-files=normal");
      List<String> lines =
          new String(status.getInputStream().readAllBytes(), UTF_8).lines().toList();
      if (status.waitFor() == 0) {
        return lines.stream()
            .filter(line -> line.matches(HEAD + "[0-9a-f]+"))
            .findFirst()
            .map(
                line ->
                    new ProjectVersion.Commit(
                        line.substring(HEAD.length()),
                        lines.stream().allMatch(any -> any.startsWith("#"))));
      }
      notes.accept("No commit is recorded, because 'git status' fails in %s.".formatted(source));
    } catch (IOException notInstalled) {
      notes.accept("No commit is recorded, because git cannot be started.");
    }
    return Optional.empty();
  }

  private static Process git(Path directory, String... arguments) throws IOException {
    // A repository's own configuration can name a file system monitor, which Git would run.
    List<String> command =
        new ArrayList<>(List.of("git", "--no-optional-locks", "-c", "core.fsmonitor=false"));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
        .directory(directory.toFile())
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
  }
}
