package dev.headway.project.archive;

import dev.headway.core.RefusedException;
import dev.headway.project.limit.LimitException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;

/** Zips a directory without compressing it. The same files always give the same zip. */
public final class ArchivePacker {
  private static final int FOLDER_MODE = UnixStat.DIR_FLAG | 0755;
  private static final int PROGRAM_MODE = UnixStat.FILE_FLAG | 0755;
  private static final int FILE_MODE = UnixStat.FILE_FLAG | 0644;
  private static final long TIME = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();

  private ArchivePacker() {}

  /** Zips the directory, or throws {@link RefusedException} and leaves no zip. */
  public static void pack(Path directory, Path archive, Consumer<String> notes) throws IOException {
    try {
      write(DirectoryListing.of(directory, archive, notes), archive);
    } catch (LimitException refusal) {
      throw RefusedException.invalid(refusal.finding().message());
    } catch (AccessDeniedException denied) {
      Files.deleteIfExists(archive);
      throw RefusedException.invalid(
          String.format(
              "There is no permission to use %s. Grant it, or move the file out of the"
                  + " project.",
              denied.getFile()));
    }
  }

  public static boolean wouldPack(Path directory, Path file) throws IOException {
    try {
      // No zip is written, so the listing is given a path that no file has.
      for (Path listed :
          DirectoryListing.of(directory, directory.resolve(UUID.randomUUID() + ".zip"), note -> {})
              .values()) {
        if (Files.isSameFile(listed, file)) {
          return true;
        }
      }
      return false;
    } catch (LimitException | AccessDeniedException unpackable) {
      // Packing the directory fails too, and says why.
      return false;
    }
  }

  private static void write(Map<String, Path> entries, Path archive) throws IOException {
    try (ZipArchiveOutputStream zip =
        new ZipArchiveOutputStream(
            new BufferedOutputStream(Files.newOutputStream(archive), 64 << 10))) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (Map.Entry<String, Path> source : entries.entrySet()) {
        add(source.getKey(), source.getValue(), zip);
      }
    }
  }

  private static void add(String name, Path source, ZipArchiveOutputStream zip) throws IOException {
    ZipArchiveEntry entry = new ZipArchiveEntry(name);
    entry.setTime(TIME);
    if (entry.isDirectory()) {
      entry.setUnixMode(FOLDER_MODE);
      zip.putArchiveEntry(entry);
    } else {
      entry.setUnixMode(Files.isExecutable(source) ? PROGRAM_MODE : FILE_MODE);
      // Opened first, so that a file which cannot be read leaves no entry half written.
      try (InputStream content = Files.newInputStream(source)) {
        zip.putArchiveEntry(entry);
        content.transferTo(zip);
      }
    }
    zip.closeArchiveEntry();
  }
}
