package dev.headway.tasktracker.process;

import dev.headway.internal.io.Folders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A supervisor's own files, which {@code supervisor.sh} describes. Its name is the supervisor's
 * token.
 */
record SupervisorFolder(Path path) {
  private static final Logger LOG = LoggerFactory.getLogger(SupervisorFolder.class);

  /** Erases the folders of those that have died with no worker to see it. */
  static void sweep(Path parent) throws IOException {
    try (Stream<Path> folders = Files.list(parent)) {
      List<SupervisorFolder> found = folders.map(SupervisorFolder::new).toList();
      Set<String> inUse =
          found.isEmpty()
              ? Set.of()
              : ProcessHandle.allProcesses()
                  .flatMap(Claim::argumentsOf)
                  .collect(Collectors.toSet());
      found.stream()
          .filter(folder -> !inUse.contains(folder.token()))
          .forEach(SupervisorFolder::erase);
    }
  }

  String token() {
    return String.valueOf(path.getFileName());
  }

  /** The file to which output is copied, between two attempts. */
  Path output() {
    return path.resolve("out");
  }

  /**
   * For a supervisor that has exited. If it was killed, its cat may be waiting for a writer to open
   * a pipe.
   */
  @SuppressWarnings("try") // The pipes are only held open.
  void erase() {
    // A confined one leaves it empty, and cannot remove it.
    if (path.toFile().delete()) {
      return;
    }
    try (FileChannel job = open("job");
        FileChannel gate = open("gate")) {
      Folders.erase(path);
    } catch (NoSuchFileException e) {
      // It has tidied up after itself.
    } catch (IOException e) {
      LOG.warn("{} could not be deleted: {}", path, e.toString());
    }
  }

  private FileChannel open(String pipe) throws IOException {
    return FileChannel.open(
        path.resolve(pipe),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.CREATE,
        LinkOption.NOFOLLOW_LINKS);
  }
}
