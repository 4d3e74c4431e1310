package dev.headway.jobtracker.dispatch;

import dev.headway.core.project.ProjectVersion;
import dev.headway.core.scheduling.Needs;
import dev.headway.jobtracker.properties.ProjectStateCache;
import java.time.Duration;
import java.util.HashMap;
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
  private static final long CACHE_NANOS = Duration.ofSeconds(10).toNanos();

  /**
   * Long enough for a lookup in the store or the users file. The slower answer of a user directory
   * is cached, and used at a later heartbeat.
   */
  private static final long LOOKUP_TIMEOUT_MILLIS = 50;

  private record AdminLookup(CompletableFuture<Boolean> isAdmin, long time) {}

  private final ProjectStateCache projectState;
  private final Map<String, AdminLookup> adminLookups = new HashMap<>();

  public UnconfinedWorkerPolicy(ProjectStateCache projectState) {
    this.projectState = projectState;
  }

  /**
   * Returns why the work must be confined, as a clause for a message, or empty if it need not be.
   */
  Optional<String> confinementReason(Needs.Origin origin) {
    ProjectVersion version = origin.version();
    if (projectState.isTrusted(version.projectId())) {
      return Optional.empty();
    }
    Map<String, String> contributions = projectState.contributors(version, origin.user());
    projectState
        .secretSetters(version.projectId())
        .forEach(user -> contributions.putIfAbsent(user, "set a secret"));
    return contributions.entrySet().stream()
        .filter(contribution -> contribution.getKey().isEmpty() || !isAdmin(contribution.getKey()))
        .map(
            contribution ->
                "%s, who %s, is not known to be an admin"
                    .formatted(
                        contribution.getKey().isEmpty() ? "somebody" : contribution.getKey(),
                        contribution.getValue()))
        .findFirst();
  }

  private boolean isAdmin(String user) {
    AdminLookup known = adminLookups.get(user);
    if (known != null
        && (!known.isAdmin().isDone() || System.nanoTime() - known.time() < CACHE_NANOS)) {
      return known.isAdmin().getNow(false);
    }
    CompletableFuture<Boolean> asked =
        CompletableFuture.supplyAsync(() -> projectState.isAdmin(user))
            .exceptionally(unknown -> false);
    adminLookups.put(user, new AdminLookup(asked, System.nanoTime()));
    return asked
        .copy()
        .completeOnTimeout(false, LOOKUP_TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)
        .join();
  }
}
