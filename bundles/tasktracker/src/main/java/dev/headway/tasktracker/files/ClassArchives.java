package dev.headway.tasktracker.files;

import dev.headway.core.jobtype.Engine;
import dev.headway.internal.jobtype.Engines;
import dev.headway.tasktracker.os.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the engines' class-data archives, and has a missing one made in the background. That takes
 * about half a minute, for which no job waits. The process outlives a local run, whose next run
 * would otherwise never get an archive.
 */
public final class ClassArchives {
  private final Engines engines;
  private final Set<Path> requested = ConcurrentHashMap.newKeySet();

  public ClassArchives(Engines engines) {
    this.engines = engines;
  }

  public Optional<Path> find(Engine engine, Path javaHome) throws IOException {
    Optional<Path> archive =
        engine.isInstalled() ? engines.classArchive(engine, javaHome) : Optional.empty();
    if (archive.isPresent()
        && !Files.exists(archive.get())
        && Files.isWritable(engine.home())
        && requested.add(archive.get())) {
      List<String> command = new ArrayList<>(List.of("nice", "-n", "19"));
      command.addAll(engines.archiver(engine, javaHome).arguments());
      Platform.startInBackground(command);
    }
    return archive.filter(file -> file.toFile().length() > 0);
  }
}
