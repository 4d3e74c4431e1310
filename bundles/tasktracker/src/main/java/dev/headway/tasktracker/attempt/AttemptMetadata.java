package dev.headway.tasktracker.attempt;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.headway.internal.jobtype.ExternalCleanup;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.worker.Outcome;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.Constraints;
import dev.headway.tasktracker.launch.Scope;
import dev.headway.tasktracker.launch.Stop;
import dev.headway.tasktracker.os.OsAccount;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a worker needs in order to adopt an attempt. The launcher keeps it where no job can change
 * it.
 *
 * @param timeout as the job gave it, or empty
 * @param deadline in epoch milliseconds, which is all that release 0.1.0 recorded
 * @param expiry the same by {@link System#nanoTime}, which all of a machine's processes share
 * @param typeVersion the version of the job type that described it
 * @param typeCopy which drop-in that was, if any
 * @param plan the one whose task it is at, if any
 */
record AttemptMetadata(
    String jobName,
    Masks masks,
    String timeout,
    @Nullable Long deadline,
    @Nullable Long expiry,
    @Nullable String typeVersion,
    @Nullable String typeCopy,
    @Nullable ExternalCleanup outside,
    @Nullable String account,
    @Nullable Scope scope,
    @Nullable String plan) {
  private static final Gson GSON = new Gson();

  /** Longer than any job runs, and short enough to count in nanoseconds. */
  private static final Duration LONGEST = Duration.ofDays(36_500);

  /** For an attempt of which nothing is known but, at most, its name and secrets. */
  static AttemptMetadata of(String jobName, Masks masks) {
    return new AttemptMetadata(jobName, masks, "", null, null, null, null, null, null, null, null);
  }

  /** The expiry of an attempt that has so much time from now. */
  static long expiryIn(Duration left) {
    return System.nanoTime() + (left.compareTo(LONGEST) < 0 ? left : LONGEST).toNanos();
  }

  private AttemptMetadata withExpiry(long now) {
    return deadline == null
        ? this
        : new AttemptMetadata(
            jobName,
            masks,
            timeout,
            null,
            expiryIn(Duration.ofMillis(deadline - now)),
            typeVersion,
            typeCopy,
            outside,
            account,
            scope,
            plan);
  }

  Constraints constraints() {
    return new Constraints(
        Optional.ofNullable(account).map(OsAccount::new),
        Optional.ofNullable(scope),
        expiry == null ? OptionalLong.empty() : OptionalLong.of(expiry),
        new Stop(
            Outcome.Kind.FAILED, "It ran past its timeout of " + timeout + ", and was killed."));
  }

  static Optional<AttemptMetadata> read(AttemptFiles files, WorkerContext workshop)
      throws IOException {
    try {
      return workshop
          .launcher()
          .recordOf(files)
          .map(json -> GSON.fromJson(json, AttemptMetadata.class))
          .map(read -> read.withExpiry(workshop.clock().millis()));
    } catch (JsonParseException e) {
      // Only a power cut can damage the line, and then no process is left to look after.
      return Optional.empty();
    }
  }

  String toJson() {
    return GSON.toJson(this);
  }
}
