package dev.headway.project.layout;

import dev.headway.core.project.Location;
import dev.headway.project.archive.ArchiveEntry;
import dev.headway.project.archive.ProjectArchive;
import dev.headway.project.archive.ScriptSniffer;
import dev.headway.project.archive.SourceFile;
import dev.headway.project.finding.Findings;
import dev.headway.project.limit.HeapGuard;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.limit.Quota;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.TreeMap;

/** Reads a whole archive, so that damage is detected at upload and not when a run unpacks it. */
public final class SourceReader {
  private SourceReader() {}

  /** Returns the definition files by path, and checks all others on the way. */
  public static Map<String, SourceFile> read(
      ProjectArchive archive, ProjectLayout layout, Findings findings) throws IOException {
    Map<String, SourceFile> sources = new TreeMap<>();
    Quota bytes =
        new Quota(ProjectSizeLimits.DEFINITION_BYTES, "bytes in the files that define its flows");
    for (ArchiveEntry entry : archive.files()) {
      if (layout.isDefinition(entry.path())) {
        sources.put(entry.path(), definition(archive, entry, bytes, findings));
      } else if (!entry.isLink()) {
        checkShippedFile(archive, entry, findings);
      }
    }
    return sources;
  }

  private static SourceFile definition(
      ProjectArchive archive, ArchiveEntry entry, Quota bytes, Findings findings)
      throws IOException {
    ArchiveEntry content = archive.contentOf(entry);
    if (content == null) {
      findings.error(
          entry.location(),
          "The symbolic link leads to no file in the project. Zip the file that it"
              + " points to instead.");
      return new SourceFile(entry.path(), null);
    }
    bytes.use(content.size(), entry.location());
    // Room for the file's bytes, and for its text at two bytes a character.
    HeapGuard.requireFree(3 * content.size(), entry.location());
    return new SourceFile(entry.path(), archive.read(content));
  }

  private static void checkShippedFile(
      ProjectArchive archive, ArchiveEntry entry, Findings findings) throws IOException {
    ScriptSniffer sniffer = new ScriptSniffer(OutputStream.nullOutputStream());
    if (archive.copy(entry, sniffer)
        && sniffer.hasWindowsLineEnds()
        && sniffer.isScriptFromWindows(entry)) {
      findings.warning(
          new Location(entry.path(), 1),
          "The script has Windows (CRLF) line ends, which a shell cannot read, so jobs get a copy"
              + " with LF line ends. Save it with those.");
    }
  }
}
