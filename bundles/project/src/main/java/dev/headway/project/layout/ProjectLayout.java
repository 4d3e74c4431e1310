package dev.headway.project.layout;

import dev.headway.project.archive.ArchiveEntry;
import dev.headway.project.archive.EntryPaths;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Determines from the names of a project's files its format, and which files define it. */
public final class ProjectLayout {
  public static final String JOB = ".job";
  public static final String PROPERTIES = ".properties";
  public static final String FLOW = ".flow";
  public static final String PROJECT = ".project";

  public static final String SETTINGS = "headway.yaml";

  private final List<String> paths;
  private final String settingsFile;
  private final List<String> projectFiles;

  public ProjectLayout(Collection<ArchiveEntry> files) {
    paths =
        files.stream().map(ArchiveEntry::path).filter(path -> !isHidden(path)).sorted().toList();
    projectFiles = inShallowestFolder(endingIn(PROJECT));
    settingsFile = topFolder().map(folder -> folder + "/" + SETTINGS).orElse(SETTINGS);
  }

  public boolean isFlow2() {
    return !projectFiles.isEmpty();
  }

  /** The {@code .project} files that decide the format. There should be at most one. */
  public List<String> projectFiles() {
    return projectFiles;
  }

  /** The path at which the project's defaults and environments are, if it has any. */
  public String settingsFile() {
    return settingsFile;
  }

  public boolean isDefinition(String path) {
    if (path.equals(settingsFile)) {
      return true;
    }
    if (isHidden(path)) {
      return false;
    }
    return isFlow2()
        ? path.endsWith(FLOW) || path.equals(projectFiles.get(0))
        : path.endsWith(JOB) || path.endsWith(PROPERTIES);
  }

  /** The one folder at the root that holds everything, as when a folder itself was zipped. */
  public Optional<String> topFolder() {
    if (paths.isEmpty()) {
      return Optional.empty();
    }
    String prefix = paths.get(0).substring(0, paths.get(0).indexOf('/') + 1);
    return !prefix.isEmpty() && paths.get(paths.size() - 1).startsWith(prefix)
        ? Optional.of(prefix.substring(0, prefix.length() - 1))
        : Optional.empty();
  }

  /** Every file that is not hidden, sorted. */
  List<String> paths() {
    return paths;
  }

  List<String> endingIn(String suffix) {
    return paths.stream().filter(path -> path.endsWith(suffix)).toList();
  }

  private static List<String> inShallowestFolder(List<String> files) {
    if (files.size() < 2) {
      return files;
    }
    Comparator<String> byDepth =
        Comparator.comparingLong(
            path -> path.chars().filter(character -> character == '/').count());
    String folder = EntryPaths.folderOf(Collections.min(files, byDepth));
    return files.stream().filter(path -> EntryPaths.folderOf(path).equals(folder)).toList();
  }

  private static boolean isHidden(String path) {
    return EntryPaths.nameOf(path).startsWith(".");
  }
}
