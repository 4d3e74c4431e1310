package dev.headway.project.flow2;

import static dev.headway.project.text.MessageText.commentAdvice;
import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.project.archive.SourceFile;
import dev.headway.project.finding.Findings;
import dev.headway.project.yaml.YamlReader;
import dev.headway.project.yaml.YamlSection;
import dev.headway.project.yaml.YamlValue;
import java.util.List;
import java.util.Optional;

/** Checks the {@code .project} file, whose only job is to declare the format. */
final class ProjectFileCheck {
  private static final String VERSION = "azkaban-flow-version";
  private static final String ADVICE =
      "Write '" + VERSION + ": 2.0', with a space after the colon.";

  private ProjectFileCheck() {}

  static void check(List<String> paths, SourceFile file, YamlReader yaml, Findings findings) {
    for (String other : paths.subList(1, paths.size())) {
      findings.error(
          Location.of(other),
          "This folder also has " + quote(file.path()) + ". Keep only one .project file.");
    }
    Optional<YamlValue> document = yaml.read(file);
    if (document.isEmpty()) {
      return;
    }
    Optional<Property> version =
        document
            .filter(YamlValue.Mapping.class::isInstance)
            .flatMap(map -> YamlSection.of(map, "The file", file, findings))
            .flatMap(section -> section.text(VERSION));
    if (version.isEmpty()) {
      findings.error(
          file.line(document.get().line()),
          "The file does not set " + quote(VERSION) + ". " + ADVICE);
    } else if (!version.get().value().matches("2(\\.0*)?")) {
      findings.error(
          version.get().origin(),
          quote(VERSION)
              + " is "
              + quote(version.get().value())
              + ". "
              + ADVICE
              + commentAdvice(version.get().value()));
    }
  }
}
