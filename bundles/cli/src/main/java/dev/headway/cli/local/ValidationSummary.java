package dev.headway.cli.local;

import dev.headway.cli.report.TextFormat;
import dev.headway.core.project.Finding;
import dev.headway.internal.project.ProjectReport;
import java.util.List;

/** Summarises the findings of a project's validation. */
public record ValidationSummary(ProjectReport report) {
  public boolean isRunnable() {
    return !report.definition().runnableFlows().isEmpty();
  }

  public String sentence() {
    long errors = report.findings().stream().filter(Finding::isError).count();
    long warnings = report.findings().size() - errors;
    if (errors > 0) {
      return "The project has "
          + TextFormat.count(errors, "error")
          + (warnings > 0 ? " and " + TextFormat.count(warnings, "warning") : "")
          + ".";
    }
    List<String> flows = report.definition().runnableFlows();
    if (flows.isEmpty()) {
      return "The project has no flows.";
    }
    return "The project is valid%s%s. It has %s: %s."
        .formatted(
            inEnvironment(),
            warnings > 0 ? ", with " + TextFormat.count(warnings, "warning") : "",
            TextFormat.count(flows.size(), "flow"),
            TextFormat.list(flows));
  }

  /** Returns a phrase that names the environment, with a space before it, or the empty string. */
  String inEnvironment() {
    return report.environment() == null ? "" : " in the environment " + report.environment();
  }
}
