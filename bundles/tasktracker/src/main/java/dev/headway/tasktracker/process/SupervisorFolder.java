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
 * The folder with a supervisor's own files, which {@code supervisor.sh} describes. The folder's
 * name is the supervisor's token.
 */
record SupervisorFolder(Path path) {
  private static final Logger LOG = LoggerFactory.getLogger(SupervisorFolder.class);

  /** Deletes the folders of supervisors that died while no worker was running. */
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

  /** Returns the path that the supervisor's output file has between attempts. */
  Path output() {
    return path.resolve("out");
  }

  /**
   * Deletes the folder of a supervisor that has exited. The named pipes are opened first, because
   * the cat of a killed supervisor may be blocked until one of them has a writer.
   */
  @SuppressWarnings("try") // The pipes are held open for the whole block, but never referenced.
  void erase() {
    // A confined supervisor empties its folder, but cannot remove it.
    if (path.toFile().delete()) {
      return;
    }
    try (FileChannel job = open("job");
        FileChannel gate = open("gate")) {
      Folders.deleteRecursively(path);
    } catch (NoSuchFileException e) {
      // The supervisor has already deleted its folder.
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
