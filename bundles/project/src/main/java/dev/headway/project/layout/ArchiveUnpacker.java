package dev.headway.project.layout;

import static dev.headway.project.text.MessageText.quote;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headway.project.archive.ArchiveEntry;
import dev.headway.project.archive.ProjectArchive;
import dev.headway.project.archive.ScriptSniffer;
import dev.headway.project.archive.TopFolder;
import dev.headway.project.finding.Findings;
import dev.headway.project.limit.LimitException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Writes an archive's files into a directory, by the same rules that it was read by. */
public final class ArchiveUnpacker {

  private ArchiveUnpacker() {}

  public static void unpack(Path path, Path directory) throws IOException {
    Findings findings = new Findings();
    try (ProjectArchive archive = ProjectArchive.open(path, findings)) {
      if (archive != null && !findings.hasErrors()) {
        write(archive, directory);
      }
    } catch (UncheckedIOException unreadable) {
      throw new IOException(unreadable);
    } catch (LimitException refusal) {
      findings.stop(refusal);
    } catch (InvalidPathException unwritable) {
      throw new IOException(
          String.format(
              "The file name %s cannot be written in this locale. Start Headway in a UTF-8"
                  + " locale, such as LC_ALL=C.UTF-8.",
              quote(unwritable.getInput())),
          unwritable);
    }
    if (findings.hasErrors()) {
      throw new IOException("The project cannot be unpacked. " + findings.list().get(0));
    }
  }

  private static void write(ProjectArchive archive, Path directory) throws IOException {
    Files.createDirectories(directory);
    ProjectLayout layout = new ProjectLayout(archive.files());
    Optional<TopFolder> repeated =
        layout
            .topFolder()
            .filter(top -> layout.isFlow2())
            .map(top -> new TopFolder(top, archive))
            .filter(TopFolder::hasPathsOfBothKinds);
    // In sort order, a folder comes before those inside it.
    for (String folder : new TreeSet<>(archive.folders())) {
      Files.createDirectory(directory.resolve(folder));
    }
    for (ArchiveEntry entry : archive.files()) {
      if (!entry.isLink()) {
        writeFile(archive, entry, directory.resolve(entry.path()));
      }
    }
    // Links come last, so that nothing is ever written through one.
    for (Map.Entry<String, String> link : archive.linkTargets().entrySet()) {
      Files.createSymbolicLink(directory.resolve(link.getKey()), Path.of(link.getValue()));
    }
    if (repeated.isPresent()) {
      repeatContents(
          directory.resolve(repeated.get().name()), directory, repeated.get().isCopiedByJobs());
    }
  }

  /**
   * Repeats a folder's contents in another folder. Files are hard-linked, so what a job writes
   * under one name can be read under the other. But {@code cp} and {@code mv} refuse to overwrite a
   * file with its own hard link, so a project whose jobs may do that gets copies.
   */
  private static void repeatContents(Path from, Path to, boolean copies) throws IOException {
    try (DirectoryStream<Path> contents = Files.newDirectoryStream(from)) {
      for (Path original : contents) {
        Path copy = to.resolve(original.getFileName());
        if (Files.exists(copy, LinkOption.NOFOLLOW_LINKS)) {
          continue;
        }
        if (Files.isSymbolicLink(original)) {
          // Link to the original link, because its own target could lead out of the project from
          // one level higher.
          Files.createSymbolicLink(copy, to.relativize(original));
        } else if (Files.isDirectory(original)) {
          repeatContents(original, Files.createDirectory(copy), copies);
        } else if (copies) {
          Files.copy(original, copy, StandardCopyOption.COPY_ATTRIBUTES);
        } else {
          Files.createLink(copy, original);
        }
      }
    }
  }

  private static void writeFile(ProjectArchive archive, ArchiveEntry entry, Path file)
      throws IOException {
    boolean executable;
    ScriptSniffer sniffer;
    try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
      sniffer = new ScriptSniffer(out);
      archive.copy(entry, sniffer);
      // Windows has no executable bit to record, so in a zip without modes a #! line makes a file
      // executable.
      executable =
          entry.stored().getUnixMode() == 0 ? sniffer.namesInterpreter() : entry.hasExecuteBit();
    }
    if (sniffer.isScriptFromWindows(entry)) {
      // Latin-1 maps each byte to itself, so the script's own encoding does not matter.
      String script = Files.readString(file, ISO_8859_1);
      Files.writeString(
          file, script.substring(sniffer.byteOrderMarkLength()).replace("\r\n", "\n"), ISO_8859_1);
    }
    if (executable && !file.toFile().setExecutable(true, false)) {
      throw new IOException("The file " + file + " cannot be made executable.");
    }
  }
}
