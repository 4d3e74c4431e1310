package dev.headway.tasktracker.launch;

import dev.headway.internal.worker.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

/**
 * A decision to stop an attempt. It is written to the stop file before the kill, so that a
 * restarted worker completes the kill.
 */
public record StopRequest(Outcome.Kind kind, String reason) {
  public static StopRequest kill(String reason) {
    return new StopRequest(Outcome.Kind.KILLED, reason);
  }

  public static Optional<StopRequest> read(AttemptFiles files) throws IOException {
    try {
      String[] parts = Files.readString(files.stop()).split(" ", 2);
      // Only a power cut can leave the file without its text.
      return Optional.of(
          parts.length == 2
              ? new StopRequest(Outcome.Kind.valueOf(parts[0]), parts[1])
              : kill("It was told to stop."));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  public void write(AttemptFiles files) throws IOException {
    Files.createDirectories(files.folder());
    files.writeAtomically(files.stop(), kind + " " + reason);
  }
}
