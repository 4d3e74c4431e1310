package dev.headway.tasktracker.os;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.util.Set;
import org.apache.commons.io.function.IOSupplier;

/**
 * A folder whose contents jobs can change at any moment. Each operation descends from the root one
 * path segment at a time and follows no symbolic link, so that a job cannot direct the worker to
 * files that the job itself cannot access. Where Java lacks {@code SecureDirectoryStream}, as on
 * macOS, no server runs, and the operations use plain paths.
 *
 * @param root the folder itself, which no job can replace
 */
public record UntrustedFolder(Path root) {
  private interface Call<T> {
    T in(SecureDirectoryStream<Path> parent, Path name) throws IOException;
  }

  /** Opens a file for reading. Anything other than a regular file is treated as missing. */
  public SeekableByteChannel open(Path file) throws IOException {
    return at(
        file,
        (parent, name) -> {
          if (!parent
              .getFileAttributeView(name, BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
              .readAttributes()
              .isRegularFile()) {
            throw new NoSuchFileException(file.toString());
          }
          return parent.newByteChannel(
              name, Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS));
        },
        () -> Files.newByteChannel(file, LinkOption.NOFOLLOW_LINKS));
  }

  /**
   * Moves a file or folder into this folder, from a path that no job can change. It replaces an
   * existing file or empty folder.
   */
  public Path moveIn(Path source, Path target) throws IOException {
    return at(
        target,
        (parent, name) -> {
          parent.move(source.toAbsolutePath(), parent, name);
          return target;
        },
        () -> Files.move(source, target, StandardCopyOption.ATOMIC_MOVE));
  }

  /** Moves a file or folder out of this folder, to a path that no job can change. */
  public Path moveOut(Path source, Path target) throws IOException {
    return at(
        source,
        (parent, name) -> {
          parent.move(name, parent, target.toAbsolutePath());
          return target;
        },
        () -> Files.move(source, target, StandardCopyOption.ATOMIC_MOVE));
  }

  /**
   * Creates a folder and its missing parents. Java cannot create a folder relative to an open
   * directory, so each is created elsewhere and moved in.
   *
   * @param draft an unused path that no job can change
   */
  public Path createDirectories(Path folder, Path draft) throws IOException {
    if (!Files.isDirectory(folder)) {
      createDirectories(requireNonNull(folder.getParent()), draft);
      try {
        moveIn(Files.createDirectory(draft), folder);
      } finally {
        Files.deleteIfExists(draft);
      }
    }
    return folder;
  }

  private <T> T at(Path path, Call<T> call, IOSupplier<T> byPath) throws IOException {
    if (!path.startsWith(root) || path.equals(root)) {
      throw new NoSuchFileException(path.toString());
    }
    try (DirectoryStream<Path> top = Files.newDirectoryStream(root)) {
      return top instanceof SecureDirectoryStream<Path> held
          ? descend(held, root.relativize(path), call)
          : byPath.get();
    }
  }

  private static <T> T descend(SecureDirectoryStream<Path> folder, Path rest, Call<T> call)
      throws IOException {
    Path name = rest.getName(0);
    if (rest.getNameCount() == 1) {
      return call.in(folder, name);
    }
    // Check the type first, because opening a named pipe would block until it has a writer.
    if (!folder
        .getFileAttributeView(name, BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
        .readAttributes()
        .isDirectory()) {
      throw new NoSuchFileException(
          name.toString(), null, "a link or a file is in place of this folder");
    }
    try (SecureDirectoryStream<Path> inner =
        folder.newDirectoryStream(name, LinkOption.NOFOLLOW_LINKS)) {
      return descend(inner, rest.subpath(1, rest.getNameCount()), call);
    }
  }
}
