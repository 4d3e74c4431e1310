package dev.headway.kubernetes;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import dev.headway.internal.io.DurableFiles;
import dev.headway.internal.worker.Outcome;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.StopRequest;
import dev.headway.tasktracker.launch.Termination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a worker stores about an attempt before it creates the Pod.
 *
 * @param secret the files of its Secret
 * @param fetched the paths that its Pod fetches
 * @param deadline when it times out, in epoch milliseconds. The worker may come back on another
 *     machine, with another monotonic clock
 */
record StoredAttempt(
    String metadata, Map<String, String> secret, List<String> fetched, @Nullable Long deadline) {
  private static final Gson GSON = new Gson();

  /**
   * The Pod that runs the attempt. It is on disk before the Pod gets its Secret, without which it
   * cannot start. An attempt that has no claim has therefore not run, and one that has a claim
   * never gets a second Pod.
   *
   * @param end how the job ended. It is on disk before the Pod is deleted
   */
  record Claim(String uid, @Nullable End end) {
    static Optional<Claim> read(AttemptFiles files) throws IOException {
      return parse(files.claim(), Claim.class);
    }

    void write(AttemptFiles files) throws IOException {
      Path draft = files.claim().resolveSibling(files.id() + ".part");
      DurableFiles.publish(Files.writeString(draft, GSON.toJson(this)), files.claim(), true);
    }
  }

  /**
   * How a job ended. It has a reason if it is lost, or if the code and the log do not explain its
   * failure.
   */
  record End(@Nullable Integer code, @Nullable String reason, boolean isLost) {
    Termination termination() {
      if (isLost) {
        return new Termination.Stopped(
            new StopRequest(Outcome.Kind.LOST, requireNonNull(reason)), Optional.empty());
      }
      return reason == null
          ? new Termination.Exited(requireNonNull(code), Optional.empty(), true)
          : new Termination.Failed(code, reason);
    }
  }

  static Optional<StoredAttempt> read(AttemptFiles files) throws IOException {
    return parse(files.script(), StoredAttempt.class);
  }

  void write(AttemptFiles files) throws IOException {
    files.writeAtomically(files.script(), GSON.toJson(this));
  }

  private static <T> Optional<T> parse(Path file, Class<T> type) throws IOException {
    return Files.exists(file)
        ? Optional.ofNullable(GSON.fromJson(Files.readString(file), type))
        : Optional.empty();
  }
}
