package dev.headway.tasktracker.launch;

import dev.headway.core.Settings;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.worker.AttemptId;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.function.BiFunction;

/** A launcher that runs every attempt in a container on another machine. */
public interface RemoteLauncher extends Launcher {
  /** The folder of the worker in which such a launcher keeps the files of its attempts. */
  String FOLDER = "pods";

  /**
   * What such a launcher needs from its worker.
   *
   * @param folder the worker's folder
   * @param local runs the worker's own commands, such as the installer of an engine
   * @param runDirectories returns the directory of a project's run
   */
  record Worker(
      Settings settings,
      Path folder,
      String id,
      Launcher local,
      BiFunction<String, RunKey, Path> runDirectories) {}

  /** Creates the launcher of a worker. */
  interface Factory {
    /** Refuses settings with which no attempt could run. */
    RemoteLauncher create(Worker worker) throws IOException;
  }

  /** Whether jobs of this type can run without the worker's machine. */
  boolean canRun(String type);

  /** Whether the worker sees the files that jobs write to their run's directory. */
  boolean sharesRunDirectories();

  /** Sets the URL at which attempts reach the worker. */
  void listenAt(URI url);

  /**
   * Opens a tar of the files that an attempt needs. With a wrong token, it is reported as missing.
   */
  SeekableByteChannel openFiles(AttemptId attempt, String token) throws IOException;
}
