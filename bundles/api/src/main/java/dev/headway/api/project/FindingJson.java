package dev.headway.api.project;

import dev.headway.core.project.Finding;
import dev.headway.core.project.Location;
import java.util.Optional;

/** An error or a warning about a project. */
public record FindingJson(
    Finding.Severity severity, String file, Optional<Integer> line, String message) {
  public static FindingJson of(Finding finding) {
    return new FindingJson(
        finding.severity(),
        finding.location().file(),
        Optional.of(finding.location().line()).filter(line -> line > 0),
        finding.message());
  }

  public Finding toFinding() {
    return new Finding(severity, new Location(file, line.orElse(0)), message);
  }
}
