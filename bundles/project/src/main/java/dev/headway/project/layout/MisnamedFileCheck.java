package dev.headway.project.layout;

import static dev.headway.project.text.MessageText.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.project.archive.ArchiveEntry;
import dev.headway.project.archive.EntryPaths;
import dev.headway.project.archive.ProjectArchive;
import dev.headway.project.finding.Findings;
import dev.headway.project.keys.KeyUsage;
import java.io.IOException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds files that contain a definition, but are not read because their suffix is wrong. */
public record MisnamedFileCheck(
    ProjectArchive archive, ProjectLayout layout, KeyUsage usage, Findings findings) {
  /**
   * Notepad adds .txt, which Windows hides, and people add .yaml out of habit. Any other extra
   * suffix, such as .bak, is assumed to be deliberate.
   */
  private static final Pattern NEAR_SUFFIX =
      Pattern.compile("(?i)(?<=[^/])(\\.(?:job|flow|project|properties))(\\.txt|\\.ya?ml|\\h+)?$");

  private static final Pattern NEAR_SETTINGS =
      Pattern.compile("(?i)\\.?headway(\\.ya?ml){1,2}(\\.txt|\\h+)?");

  private static final Pattern KEY = Pattern.compile("(?m)^[\\h\\uFEFF]*+([\\w.-]++)\\h*+[=:]");
  private static final int MAX_FILE_BYTES = 1 << 20;

  public void check(boolean hasFlows) throws IOException {
    for (ArchiveEntry entry : archive.files()) {
      if (layout.isDefinition(entry.path()) || entry.isLink() || entry.size() > MAX_FILE_BYTES) {
        continue;
      }
      String name = EntryPaths.nameOf(entry.path());
      if (NEAR_SETTINGS.matcher(name).matches()) {
        checkSettingsFile(entry);
      }
      if (name.startsWith(".")) {
        continue;
      }
      Matcher end = NEAR_SUFFIX.matcher(entry.path());
      if (!end.find()) {
        continue;
      }
      String suffix = end.group(1).toLowerCase(Locale.ROOT);
      boolean isSpeltRight = end.group().equals(suffix);
      boolean isOfOtherFormat =
          suffix.equals(ProjectLayout.FLOW) || suffix.equals(ProjectLayout.JOB);
      if (isSpeltRight && hasFlows && isOfOtherFormat && looksLikeDefinition(suffix, entry)) {
        findings.warning(
            entry.location(),
            "The file is not read: a project with a .project file has only .flow files, and one"
                + " without has only .job files. Keep to one of the two formats.");
      } else if (!isSpeltRight
          && wouldBeRead(suffix, hasFlows)
          && looksLikeDefinition(suffix, entry)) {
        // The extra suffix may have been added on purpose, to disable a job or a flow.
        boolean mayBeMeant =
            hasFlows
                && String.valueOf(end.group(2)).startsWith(".")
                && !suffix.equals(ProjectLayout.PROPERTIES);
        findings.report(
            !mayBeMeant,
            entry.location(),
            "The file is not read, because its suffix %s. Rename it to %s."
                .formatted(
                    end.group(2) == null
                        ? "is in capitals, not in lower case"
                        : "is followed by " + quote(end.group(2)),
                    quote(EntryPaths.nameOf(entry.path().substring(0, end.start()) + suffix))));
      }
    }
  }

  private void checkSettingsFile(ArchiveEntry entry) throws IOException {
    if (looksLikeDefinition(ProjectLayout.SETTINGS, entry)) {
      String folder = EntryPaths.folderOf(entry.path());
      // In any other folder, the file may belong to a project that is kept inside this one.
      boolean isMeant =
          folder.equals(EntryPaths.folderOf(layout.settingsFile()))
              || layout.projectFiles().stream().map(EntryPaths::folderOf).anyMatch(folder::equals);
      findings.report(
          isMeant,
          entry.location(),
          "The file is not read. A project's defaults and environments must be at its root, in a file named %s."
              .formatted(quote(ProjectLayout.SETTINGS)));
    }
  }

  private boolean wouldBeRead(String suffix, boolean hasFlows) {
    return switch (suffix) {
      case ProjectLayout.FLOW -> layout.isFlow2() || !hasFlows;
      case ProjectLayout.PROJECT -> !layout.isFlow2() && !hasFlows;
      default -> !layout.isFlow2();
    };
  }

  /**
   * A data file can have such a name too, so the keys in the file decide whether it is a
   * definition.
   */
  private boolean looksLikeDefinition(String suffix, ArchiveEntry entry) throws IOException {
    byte[] content = archive.read(entry);
    return content != null
        && KEY.matcher(new String(content, UTF_8))
            .results()
            .map(key -> key.group(1))
            .anyMatch(
                key ->
                    switch (suffix) {
                      case ProjectLayout.FLOW -> key.equals("nodes");
                      case ProjectLayout.PROJECT -> key.equals("azkaban-flow-version");
                      case ProjectLayout.SETTINGS -> key.matches("defaults|environments");
                      case ProjectLayout.JOB -> key.matches("type|command|dependencies");
                      default -> usage.isUsed(key);
                    });
  }
}
