package dev.headway.project.layout;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.Finding;
import dev.headway.core.project.Location;
import dev.headway.project.archive.EntryPaths;
import dev.headway.project.finding.Findings;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Explains why a project's zip has no flows. */
public final class LayoutAdvice {

  private LayoutAdvice() {}

  /** Warns that the project has no flows, naming the likeliest cause. */
  public static void explainNoFlows(ProjectLayout layout, Findings findings) {
    findings.add(
        inOtherFormat(layout).or(() -> misnamed(layout)).orElseGet(() -> nothingToRead(layout)));
  }

  private static Optional<Finding> inOtherFormat(ProjectLayout layout) {
    if (layout.isFlow2() && !layout.endingIn(ProjectLayout.JOB).isEmpty()) {
      return Optional.of(
          noFlows(
              Location.of(layout.projectFiles().get(0)),
              "This file selects Flow 2.0, which ignores .job files. Remove it, or write"
                  + " .flow files."));
    }
    return layout.endingIn(ProjectLayout.FLOW).stream()
        .findFirst()
        .map(
            path ->
                noFlows(
                    Location.of(path),
                    "A .flow file is read only beside a .project file. Add one with a name"
                        + " before the dot, such as flow20.project, holding"
                        + " 'azkaban-flow-version: 2.0'."));
  }

  private static Optional<Finding> misnamed(ProjectLayout layout) {
    Pattern nearly = Pattern.compile("(?i)(\\.job|\\.flow)(\\.\\w+| +)?$");
    for (String path : layout.paths()) {
      Matcher suffix = nearly.matcher(path);
      if (suffix.find()) {
        String wanted =
            path.substring(0, suffix.start()) + suffix.group(1).toLowerCase(Locale.ROOT);
        return Optional.of(
            noFlows(
                Location.of(path),
                "Only names that end in .job or .flow, in lower case, are read. Rename this file to "
                    + quote(EntryPaths.nameOf(wanted))
                    + "."));
      }
    }
    return Optional.empty();
  }

  private static Finding nothingToRead(ProjectLayout layout) {
    List<String> zips = layout.endingIn(".zip");
    if (!zips.isEmpty()) {
      return noFlows(
          Location.of(zips.get(0)),
          "A zip inside the project is not opened. If this one is the project, use it directly.");
    }
    return noFlows(
        Findings.PROJECT,
        layout.isFlow2()
            ? "Add a file named after the flow and ending in .flow."
            : "Add .job files, or .flow files and a .project file.");
  }

  private static Finding noFlows(Location location, String advice) {
    return Finding.warning(location, "The project has no flows. " + advice);
  }
}
