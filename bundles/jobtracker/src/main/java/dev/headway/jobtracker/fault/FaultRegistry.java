package dev.headway.jobtracker.fault;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headway.internal.log.LogContext;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The runs whose work has thrown. They outlast a tracker but not the process, so that a restart,
 * which may bring a fix, tries each again.
 */
public final class FaultRegistry {
  private static final Logger LOG = LoggerFactory.getLogger(FaultRegistry.class);
  private static final int MOST_REQUESTS = 1000;

  /**
   * The kind of exception, by the run's id. Its message may hold a secret, so only the log has
   * that.
   */
  private final Map<Long, String> causes = new HashMap<>();

  /** Those that the present batch has found. Their ids may be of runs that were never stored. */
  private final Set<Long> fresh = new HashSet<>();

  /**
   * Requests for a run that threw before it was stored. A backfill would repeat one at each look.
   */
  private final Map<Object, String> requests =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(MOST_REQUESTS)
          .<Object, String>build()
          .asMap();

  /** False if it was known, so that leaving the run out has not helped. */
  public boolean add(RunFault fault) {
    Throwable cause = requireNonNull(fault.getCause());
    if (causes.putIfAbsent(fault.runId(), cause.getClass().getSimpleName()) != null) {
      return false;
    }
    fresh.add(fault.runId());
    LogContext.forRun(
        fault.runId(),
        () ->
            LOG.error(
                "Run {} has met a fault of the JobTracker's, and is set apart. Other runs go on.",
                fault.runId(),
                cause));
    return true;
  }

  /** Forgets what the batch has found, but for the runs that it has put in quarantine. */
  public void endBatch(Set<Long> quarantined) {
    fresh.removeAll(quarantined);
    causes.keySet().removeAll(fresh);
    fresh.clear();
  }

  public Optional<String> of(long runId) {
    return Optional.ofNullable(causes.get(runId));
  }

  public boolean isFresh(long runId) {
    return fresh.contains(runId);
  }

  public void remove(long runId) {
    causes.remove(runId);
  }

  /** For a run that is about to get this id. The request is worked out only if there are faults. */
  public Optional<String> ofRequest(long runId, Supplier<Object> request) {
    if (causes.containsKey(runId)) {

      requests.put(request.get(), causes.get(runId));
    }
    return requests.isEmpty() ? Optional.empty() : Optional.ofNullable(requests.get(request.get()));
  }
}
