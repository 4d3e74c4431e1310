package dev.headway.cli.project;

import dev.headway.api.project.UploadJson;
import dev.headway.api.project.UploadPlan;
import dev.headway.api.project.VersionJson;
import dev.headway.cli.report.TableCells;
import dev.headway.cli.report.TableLayout;
import dev.headway.cli.report.TextFormat;
import dev.headway.internal.project.EnvironmentChoice;
import dev.headway.internal.project.UploadChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Describes what an upload has done, or would do. */
final class UploadText {

  private static final int MAX_LISTED_CHANGES = 200;

  private UploadText() {}

  static String of(UploadJson upload) {
    String environment =
        upload.environment().map(", with the environment %s"::formatted).orElse("");
    return upload.isNew()
        ? "Uploaded version %s of %s%s. Its flows: %s."
            .formatted(
                upload.version(), upload.project(), environment, TableCells.text(upload.flows()))
        : "Nothing has changed since version %s of %s%s, so no version was made."
            .formatted(upload.version(), upload.project(), environment);
  }

  static List<String> of(String project, UploadPlan plan) {
    List<String> lines = new ArrayList<>();
    Optional<String> before = plan.latest().flatMap(VersionJson::environment);
    if (!before.equals(plan.environment())) {
      lines.add(
          "Environment: "
              + plan.latest()
                  .map(any -> before.orElse(EnvironmentChoice.NO_ENVIRONMENT) + " -> ")
                  .orElse("")
              + plan.environment().orElse(EnvironmentChoice.NO_ENVIRONMENT));
    }
    addSection("Flows:", plan.flows(), lines);
    addSection("Schedules:", plan.schedules(), lines);
    addSection("Files:", plan.files(), lines);
    String effect =
        plan.latest()
            .map(
                latest ->
                    (lines.isEmpty()
                            ? "Nothing differs from version %d of %s."
                            : "That is what differs from version %d of %s.")
                        .formatted(latest.version(), project))
            .orElse("That would be version 1 of %s.".formatted(project));
    lines.add(effect + " Nothing was uploaded.");
    return lines;
  }

  private static void addSection(String heading, List<UploadChange> changes, List<String> lines) {
    if (!changes.isEmpty()) {
      lines.add(heading);
      lines.addAll(
          TableLayout.align(
              "  ",
              changes.stream()
                  .limit(MAX_LISTED_CHANGES)
                  .map(
                      change ->
                          List.of(
                              change.kind().name().toLowerCase(Locale.ROOT),
                              TextFormat.printable(change.name())))
                  .toList()));
    }
    if (changes.size() > MAX_LISTED_CHANGES) {
      lines.add("  and %d more, which --json lists".formatted(changes.size() - MAX_LISTED_CHANGES));
    }
  }
}
