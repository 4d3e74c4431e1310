package dev.headway.jobtracker.dispatch;

import dev.headway.core.project.ProjectVersion;
import dev.headway.core.scheduling.Needs;
import dev.headway.jobtracker.properties.ProjectStateCache;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Decides what a worker that cannot confine jobs may run: a trusted project, or a run to which only
 * admins have contributed. Overrides and secrets count as contributions, because they can change a
 * command just as an upload can.
 */
public final class UnconfinedWorkerPolicy {
  /** How long a lookup is cached. A revoked admin right still applies for up to this long. */
  private static final long REMEMBER_NANOS = Duration.ofSeconds(10).toNanos();

  /**
   * Long enough for a lookup in the store or the users file. The slower answer of a user directory
   * is cached, and used at a later heartbeat.
   */
  private static final long PATIENCE_MILLIS = 50;

  private record Answer(CompletableFuture<Boolean> isAdmin, long time) {}

  private final ProjectStateCache amendments;
  private final Map<String, Answer> answers = new HashMap<>();

  public UnconfinedWorkerPolicy(ProjectStateCache amendments) {
    this.amendments = amendments;
  }

  /**
   * Returns why the work must be confined, as a clause for a message, or empty if it need not be.
   */
  Optional<String> objection(Needs.Origin origin) {
    ProjectVersion version = origin.version();
    if (amendments.isTrusted(version.projectId())) {
      return Optional.empty();
    }
    Map<String, String> deeds = new LinkedHashMap<>();
    deeds.put(version.uploadedBy(), "uploaded the project");
    deeds.putIfAbsent(origin.user(), "started the run");
    amendments
        .overriders(version)
        .forEach(user -> deeds.putIfAbsent(user, "overrode a job's properties"));
    amendments
        .secretSetters(version.projectId())
        .forEach(user -> deeds.putIfAbsent(user, "set a secret"));
    return deeds.entrySet().stream()
        .filter(deed -> deed.getKey().isEmpty() || !isAdmin(deed.getKey()))
        .map(
            deed ->
                "%s, who %s, is not known to be an admin"
                    .formatted(
                        deed.getKey().isEmpty() ? "somebody" : deed.getKey(), deed.getValue()))
        .findFirst();
  }

  private boolean isAdmin(String user) {
    Answer known = answers.get(user);
    if (known != null
        && (!known.isAdmin().isDone() || System.nanoTime() - known.time() < REMEMBER_NANOS)) {
      return known.isAdmin().getNow(false);
    }
    CompletableFuture<Boolean> asked =
        CompletableFuture.supplyAsync(() -> amendments.isAdmin(user))
            .exceptionally(unknown -> false);
    answers.put(user, new Answer(asked, System.nanoTime()));
    return asked.copy().completeOnTimeout(false, PATIENCE_MILLIS, TimeUnit.MILLISECONDS).join();
  }
}
