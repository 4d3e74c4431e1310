package dev.headway.cli.local;

import dev.headway.api.project.FindingJson;
import dev.headway.core.project.Finding;
import dev.headway.core.project.Location;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The forms in which {@code validate} prints its result. */
enum FindingFormat {
  TEXT,
  JSON,
  GITHUB;

  /** The result as JSON. The paths are relative to the project's root. */
  record Report(
      boolean isValid,
      String summary,
      Optional<String> environment,
      List<String> flows,
      List<FindingJson> findings,
      Optional<List<String>> differencesFromAzkaban) {}

  /**
   * Returns a finding as a workflow command, which GitHub shows beside the line.
   *
   * @param project the directory that was checked, if it was not a zip
   * @param workspace the root of the repository, to which GitHub takes paths to be relative
   */
  static String asAnnotation(Finding finding, Optional<Path> project, Path workspace) {
    Location location = finding.location();
    Optional<String> file =
        project
            .map(folder -> folder.resolve(location.file()))
            .filter(Files::exists)
            .map(
                path ->
                    workspace
                        .toAbsolutePath()
                        .relativize(path.toAbsolutePath().normalize())
                        .toString());
    return "::%s%s::%s"
        .formatted(
            finding.isError() ? "error" : "warning",
            file.map(
                    path ->
                        " file="
                            + escaped(path).replace(":", "%3A").replace(",", "%2C")
                            + (location.line() > 0 ? ",line=" + location.line() : ""))
                .orElse(""),
            escaped(file.isPresent() ? finding.message() : location + ": " + finding.message()));
  }

  static String escaped(String text) {
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A");
  }
}
