package dev.headway.installer;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/**
 * The entry point of the engine installer. The arguments are a title for messages, the folder with
 * the engine's definition, the home folder to create and, optionally, a Maven settings file.
 */
public final class Main {
  private Main() {}

  @SuppressWarnings(
      "SystemConsoleNull") // On Java 17 and 25, System.console() is null when the output is a pipe.
  public static void main(String[] arguments) {
    String title = arguments[0];
    Optional<Path> settings = Arrays.stream(arguments).skip(3).findFirst().map(Path::of);
    try {
      new EngineInstaller(
              Path.of(arguments[1]),
              Path.of(arguments[2]),
              new MavenRepository(settings),
              new ProgressBar(title, System.out, System.console() != null))
          .run();
    } catch (IOException | RuntimeException e) {
      // The worker takes a line of this form as the reason for the job's failure.
      System.err.println(
          "Error: "
              + title
              + " could not be installed. "
              + (e instanceof FileSystemException ? e : e.getMessage()));
      System.exit(1);
    }
  }
}
