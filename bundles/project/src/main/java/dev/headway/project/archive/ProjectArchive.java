package dev.headway.project.archive;

import static dev.headway.project.text.MessageText.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.core.project.Location;
import dev.headway.project.finding.Findings;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.limit.Quota;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** An open zip. Its faults become findings, and no entry yields more bytes than it declared. */
public final class ProjectArchive implements Closeable {
  private final ZipFile zip;
  private final EntryTree tree;
  private final Findings findings;
  private final SymbolicLinks links = new SymbolicLinks();
  private final Map<String, ArchiveEntry> linkedFiles = new HashMap<>();
  private final byte[] buffer = new byte[16 << 10];

  ProjectArchive(ZipFile zip, EntryTree tree, Findings findings) throws IOException {
    this.zip = zip;
    this.tree = tree;
    this.findings = findings;
    readLinks();
  }

  /**
   * Opens a zip, or reports why it cannot and returns null.
   *
   * @throws LimitException if it is too large, or would unpack to too much
   */
  public static @Nullable ProjectArchive open(Path path, Findings findings) throws IOException {
    return new ZipOpener(findings, false).open(path);
  }

  /** Opens a zip that has not been accepted yet, and so may be refused for lack of memory. */
  public static @Nullable ProjectArchive openNew(Path path, Findings findings) throws IOException {
    return new ZipOpener(findings, true).open(path);
  }

  /** Files and links, in the order in which they are stored. */
  public Collection<ArchiveEntry> files() {
    return tree.files().values();
  }

  /** Whether a file exists at the path, or might exist through a link. */
  public boolean mayHave(String path) {
    String plain = EntryPaths.normalise(path);
    if (plain == null || tree.files().containsKey(plain)) {
      return true;
    }
    for (String above = plain; !above.isEmpty(); above = EntryPaths.folderOf(above)) {
      if (links.targets().containsKey(above)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the paths of all the files below a folder, relative to that folder. */
  public Stream<String> pathsBelow(String folder) {
    String prefix = folder.isEmpty() ? "" : folder + "/";
    return tree.files().keySet().stream()
        .filter(path -> path.startsWith(prefix))
        .map(path -> path.substring(prefix.length()));
  }

  /** The file that holds an entry's content; null for a link that leads to no file. */
  public @Nullable ArchiveEntry contentOf(ArchiveEntry entry) {
    return entry.isLink() ? linkedFiles.get(entry.path()) : entry;
  }

  /** Reads an entry that is small enough to hold in memory. Returns null if it is damaged. */
  public byte @Nullable [] read(ArchiveEntry entry) throws IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream(Math.toIntExact(entry.size()));
    return copy(entry, content) ? content.toByteArray() : null;
  }

  /** Copies an entry's content. Reports an error and returns false if it is damaged. */
  public boolean copy(ArchiveEntry entry, OutputStream out) throws IOException {
    if (copyIfIntact(entry, out)) {
      return true;
    }
    findings.error(
        entry.location(),
        "The file is damaged: it does not match the size and checksum that the zip"
            + " gives for it. Zip the project again.");
    return false;
  }

  public Set<String> folders() {
    return tree.folders();
  }

  public Map<String, String> linkTargets() {
    return links.targets();
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  private boolean copyIfIntact(ArchiveEntry entry, OutputStream out) throws IOException {
    CRC32 checksum = new CRC32();
    long remaining = entry.size();
    try (InputStream in = zip.getInputStream(entry.stored())) {
      for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
        remaining -= length;
        if (remaining < 0) {
          return false;
        }
        checksum.update(buffer, 0, length);
        write(length, out);
      }
    } catch (UncheckedIOException unwritable) {
      throw requireNonNull(unwritable.getCause());
    } catch (IOException | RuntimeException damaged) {
      // Each decompressor throws its own kind of exception.
      return false;
    }
    return remaining == 0 && checksum.getValue() == entry.stored().getCrc();
  }

  /** Throws an unchecked exception, so that a full disk is not mistaken for a damaged zip. */
  private void write(int length, OutputStream out) {
    try {
      out.write(buffer, 0, length);
    } catch (IOException unwritable) {
      throw new UncheckedIOException(unwritable);
    }
  }

  private void readLinks() throws IOException {
    Quota steps =
        new Quota(ProjectSizeLimits.LINK_STEPS, "steps in the targets of its symbolic links");
    for (ArchiveEntry entry : files()) {
      if (entry.isLink()) {
        steps.use(Math.min(entry.size(), ProjectSizeLimits.PATH_BYTES), entry.location());
        readLink(entry);
      }
    }
    for (Map.Entry<String, String> link : links.targets().entrySet()) {
      String destination = links.destination(link.getKey(), steps);
      if (destination == null) {
        findings.error(
            Location.of(link.getKey()),
            String.format(
                "The symbolic link to %s leads outside the project or round in a circle. Zip"
                    + " the file that it points to instead.",
                quote(link.getValue())));
      } else if (tree.files().containsKey(destination)) {
        linkedFiles.put(link.getKey(), tree.files().get(destination));
      }
    }
  }

  private void readLink(ArchiveEntry link) throws IOException {
    byte[] bytes = link.size() <= ProjectSizeLimits.PATH_BYTES ? read(link) : null;
    String target = bytes == null ? "" : new String(bytes, UTF_8);
    if (target.isEmpty() || target.indexOf('\0') >= 0) {
      findings.error(
          link.location(), "The symbolic link has no usable target. Remove it, or make it again.");
    } else {
      links.add(link.path(), target);
    }
  }
}
