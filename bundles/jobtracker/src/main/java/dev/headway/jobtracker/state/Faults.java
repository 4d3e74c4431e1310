package dev.headway.jobtracker.state;

import static java.util.Objects.requireNonNull;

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
public final class Faults {
  private static final Logger LOG = LoggerFactory.getLogger(Faults.class);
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
  private final Map<Object, String> requests = new HashMap<>();

  /** False if it was known, so that leaving the run out has not helped. */
  public boolean add(RunFault fault) {
    Throwable cause = requireNonNull(fault.getCause());
    if (causes.putIfAbsent(fault.runId(), cause.getClass().getSimpleName()) != null) {
      return false;
    }
    fresh.add(fault.runId());
    LOG.error(
        "Run {} has met a fault of the JobTracker's, and is set apart. Other runs go on.",
        fault.runId(),
        cause);
    return true;
  }

  /** Forgets what the batch has found, but for the runs that it has put in quarantine. */
  public void endBatch(Set<Long> quarantined) {
    fresh.removeAll(quarantined);
    causes.keySet().removeAll(fresh);
    fresh.clear();
  }

  Optional<String> of(long runId) {
    return Optional.ofNullable(causes.get(runId));
  }

  boolean isFresh(long runId) {
    return fresh.contains(runId);
  }

  void remove(long runId) {
    causes.remove(runId);
  }

  /** For a run that is about to get this id. The request is worked out only if there are faults. */
  Optional<String> ofRequest(long runId, Supplier<Object> request) {
    if (causes.containsKey(runId)) {
      if (requests.size() >= MOST_REQUESTS) {
        requests.clear();
      }
      requests.put(request.get(), causes.get(runId));
    }
    return requests.isEmpty() ? Optional.empty() : Optional.ofNullable(requests.get(request.get()));
  }
}
