package dev.headway.project.archive;

import static dev.headway.project.text.MessageText.count;
import static dev.headway.project.text.MessageText.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.project.Location;
import dev.headway.internal.project.ProjectReader;
import dev.headway.project.finding.Findings;
import dev.headway.project.limit.LimitException;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.limit.Quota;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry.NameSource;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.jspecify.annotations.Nullable;

/**
 * Opens a zip after checking from its list of entries that it can be read and is not a zip bomb.
 */
final class ZipOpener {
  /** Windows chooses Deflate64 for large files. The other methods need further libraries. */
  private static final Set<ZipMethod> METHODS =
      EnumSet.of(
          ZipMethod.STORED, ZipMethod.DEFLATED, ZipMethod.ENHANCED_DEFLATED, ZipMethod.BZIP2);

  private final Findings findings;
  private final boolean isNew;

  ZipOpener(Findings findings, boolean isNew) {
    this.isNew = isNew;
    this.findings = findings;
  }

  /** Returns null, and reports an error, if nothing can be read from the file. */
  @Nullable ProjectArchive open(Path path) throws IOException {
    long archiveBytes = Files.size(path);
    new Quota(ProjectReader.MAX_ARCHIVE_BYTES, "bytes in its zip")
        .use(archiveBytes, Findings.PROJECT);
    MeteredChannel channel = new MeteredChannel(Files.newByteChannel(path), isNew);
    ProjectArchive archive = null;
    try {
      ZipFile zip = readHeaders(channel);
      if (zip != null) {
        List<ZipArchiveEntry> entries = Collections.list(zip.getEntriesInPhysicalOrder());
        entries.forEach(this::checkReadable);
        if (!findings.hasErrors()) {
          checkSizes(entries, archiveBytes);
          archive = new ProjectArchive(zip, new EntryTree(entries, findings, isNew), findings);
        }
      }
      return archive;
    } finally {
      if (archive == null) {
        channel.close();
      }
    }
  }

  private @Nullable ZipFile readHeaders(MeteredChannel channel) {
    try {
      return ZipFile.builder().setSeekableByteChannel(channel).get();
    } catch (LimitException refusal) {
      throw refusal;
    } catch (IOException | RuntimeException notAZip) {
      // Damaged headers make the library fail in more ways than the one that it documents.
      findings.error(
          Findings.PROJECT,
          "The file is not a zip, or is damaged or cut short. Zip the project's files"
              + " again; tar, gzip, 7z and rar files are not read.");
      return null;
    } finally {
      channel.stopMetering();
    }
  }

  private void checkReadable(ZipArchiveEntry entry) {
    if (entry.getNameSource() != NameSource.UNICODE_EXTRA_FIELD
        && new String(entry.getRawName(), UTF_8).contains("\uFFFD")) {
      findings.error(
          Findings.PROJECT,
          String.format(
              "The name of the entry %s is in a legacy code page such as GBK, and the zip"
                  + " does not say which. Zip the project with UTF-8 names, for example with 'jar"
                  + " cMf' or '7z a -mcu=on'.",
              quote(entry.getName())));
    } else if (entry.getGeneralPurposeBit().usesEncryption()) {
      findings.error(
          Location.of(entry.getName()),
          "The file is encrypted. Zip the project without a password.");
    } else if (!METHODS.contains(ZipMethod.getMethodByCode(entry.getMethod()))) {
      findings.error(
          Location.of(entry.getName()),
          "The file is compressed by a method that is not read. Zip the project with"
              + " Deflate, or without compression.");
    }
  }

  private static void checkSizes(List<ZipArchiveEntry> entries, long archiveBytes) {
    long limit =
        Math.min(
            ProjectSizeLimits.UNPACKED_BYTES,
            Math.max(
                ProjectSizeLimits.ANY_RATIO_BYTES,
                archiveBytes * ProjectSizeLimits.COMPRESSION_RATIO));
    long unpackedRoom = limit;
    long storedRoom = archiveBytes;
    for (ZipArchiveEntry entry : entries) {
      unpackedRoom -= entry.getSize();
      storedRoom -= entry.getCompressedSize();
      if (unpackedRoom < 0) {
        throw new LimitException(
            Location.of(entry.getName()),
            String.format(
                "With this file the zip unpacks to more than %s MB, the limit for a zip of"
                    + " its size. Keep large data outside the project.",
                count(limit >> 20)));
      }
      if (storedRoom < 0) {
        throw new LimitException(
            Location.of(entry.getName()),
            "The zip's entries overlap: they claim more bytes than it has. Zip the project again.");
      }
    }
  }
}
