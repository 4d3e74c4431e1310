package dev.headway.project.archive;

import static dev.headway.project.text.MessageText.count;
import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.Location;
import dev.headway.project.finding.Findings;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.limit.Quota;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;

/**
 * The entries of an archive that can be unpacked without clashing with each other or leaving the
 * target folder. Other entries are reported as errors.
 */
final class EntryTree {

  private final Findings findings;
  private final Map<String, ArchiveEntry> files = new LinkedHashMap<>();
  private final Set<String> folders = new HashSet<>();
  private final Quota size = new Quota(ProjectSizeLimits.ENTRIES, "files and folders");

  EntryTree(List<ZipArchiveEntry> entries, Findings findings, boolean checksHeap) {
    size.checkingHeap(checksHeap);
    this.findings = findings;
    entries.forEach(this::add);
  }

  /** Files and links by path, in the order in which they are stored. */
  Map<String, ArchiveEntry> files() {
    return files;
  }

  /** Every folder but the root, whether or not it has an entry of its own. */
  Set<String> folders() {
    return folders;
  }

  private void add(ZipArchiveEntry stored) {
    String name = stored.getName();
    String path = EntryPaths.normalise(name);
    if (path == null) {
      findings.error(
          Findings.PROJECT,
          String.format(
              "The entry %s points outside the project. Zip the project from inside its"
                  + " folder, so that no path is absolute or climbs out with '..'.",
              quote(name)));
    } else if (path.indexOf('\0') >= 0 || !EntryPaths.fits(path)) {
      findings.error(
          Findings.PROJECT,
          String.format(
              "The entry %s cannot be a file's name. Rename it: a path has at most %s"
                  + " bytes, %s in each part, and no NUL.",
              quote(name), count(ProjectSizeLimits.PATH_BYTES), ProjectSizeLimits.FILE_NAME_BYTES));
    } else if (!path.isEmpty() && !EntryPaths.isMacMetadata(path)) {
      if (isFolder(stored)) {
        addFolder(path);
      } else {
        addFile(new ArchiveEntry(path, stored));
      }
    }
  }

  private void addFile(ArchiveEntry entry) {
    size.use(1, Findings.PROJECT);
    addFolder(EntryPaths.folderOf(entry.path()));
    if (folders.contains(entry.path())) {
      reportClash(entry.path());
    } else if (files.putIfAbsent(entry.path(), entry) != null) {
      findings.error(
          entry.location(), "The zip holds this file twice. Delete the zip and make it afresh.");
    }
  }

  private void addFolder(String path) {
    for (String folder = path;
        !folder.isEmpty() && folders.add(folder);
        folder = EntryPaths.folderOf(folder)) {
      size.use(1, Findings.PROJECT);
      if (files.containsKey(folder)) {
        reportClash(folder);
      }
    }
  }

  private void reportClash(String path) {
    findings.error(
        Location.of(path),
        "The zip has both a folder and a file or link of this name. Rename one of them.");
  }

  private static boolean isFolder(ZipArchiveEntry stored) {
    return stored.isDirectory()
        || stored.getName().endsWith("\\")
        || (stored.getUnixMode() & UnixStat.FILE_TYPE_FLAG) == UnixStat.DIR_FLAG;
  }
}
