package dev.headway.project.archive;

import static dev.headway.project.text.MessageText.quote;
import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import dev.headway.internal.project.ProjectReader;
import dev.headway.project.finding.Findings;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.limit.Quota;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Lists the files that belong in a project's zip, so that an invalid directory is refused before
 * any of the zip is written.
 */
final class DirectoryListing extends SimpleFileVisitor<Path> {
  private final Path root;
  private final Path archive;
  private final Exclusions exclusions = new Exclusions();
  private final Map<String, Path> entries = new TreeMap<>();
  private final Quota entryCount = new Quota(ProjectSizeLimits.ENTRIES, "files and folders");
  private final Quota bytes = new Quota(ProjectReader.MAX_ARCHIVE_BYTES, "bytes in its files");

  private DirectoryListing(Path root, Path archive) {
    this.root = root;
    this.archive = archive;
  }

  /** The files and folders by entry name, in sort order, without the archive itself. */
  static Map<String, Path> of(Path directory, Path archive, Consumer<String> notes)
      throws IOException {
    if (!Files.isDirectory(directory)) {
      throw RefusedException.invalid(directory + " is not a directory.");
    }
    Path destination = archive.toAbsolutePath();
    DirectoryListing listing =
        new DirectoryListing(
            directory.toRealPath(),
            requireNonNull(destination.getParent())
                .toRealPath()
                .resolve(destination.getFileName()));
    Files.walkFileTree(
        listing.root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, listing);
    listing.exclusions.report(notes);
    return listing.entries;
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
      throws IOException {
    String name = nameOf(folder);
    if (!folder.equals(root)) {
      if (exclusions.excludes(folder, name, true)) {
        return FileVisitResult.SKIP_SUBTREE;
      }
      add(name + "/", folder);
    }
    exclusions.enter(folder, name);
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult postVisitDirectory(Path folder, IOException failure) throws IOException {
    exclusions.exit();
    return super.postVisitDirectory(folder, failure);
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
    String name = nameOf(file);
    if (file.equals(archive) || exclusions.excludes(file, name, false)) {
      return FileVisitResult.CONTINUE;
    }
    // The walk gives a link's own attributes only when it cannot follow the link.
    if (attributes.isSymbolicLink()) {
      throw RefusedException.invalid(
          String.format(
              "The symbolic link %s is broken: its target %s is missing or leads back to"
                  + " it. Repair the link, or remove it.",
              quote(name), quote(Files.readSymbolicLink(file).toString())));
    }
    // Sockets and pipes have no content to ship, and reading a pipe would wait for ever.
    if (attributes.isRegularFile()) {
      bytes.use(attributes.size(), Findings.PROJECT);
      add(name, file);
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
    if (!file.equals(root) && exclusions.excludes(file, nameOf(file), Files.isDirectory(file))) {
      return FileVisitResult.CONTINUE;
    }
    if (failure instanceof FileSystemLoopException) {
      throw RefusedException.invalid(
          String.format(
              "The symbolic link at %s makes a loop: it leads to a folder that contains it."
                  + " Remove the link.",
              quote(nameOf(file))));
    }
    throw failure;
  }

  private void add(String name, Path path) {
    if (name.indexOf('\uFFFD') >= 0) {
      throw RefusedException.invalid(
          String.format(
              "The file name %s cannot be read in this locale. Give the file a UTF-8 name,"
                  + " and start Headway in a UTF-8 locale, such as LC_ALL=C.UTF-8.",
              quote(name)));
    }
    entryCount.use(1, Findings.PROJECT);
    entries.put(name, path);
  }

  private String nameOf(Path path) {
    return root.relativize(path).toString().replace(root.getFileSystem().getSeparator(), "/");
  }
}
