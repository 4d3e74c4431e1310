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
 * Records the runs whose processing has thrown an exception. The records survive a rebuild of the
 * JobTracker's state but not a restart of the process, so that a restart, which may bring a fix,
 * tries each run again.
 */
public final class FaultRegistry {
  private static final Logger LOG = LoggerFactory.getLogger(FaultRegistry.class);
  private static final int MAX_REQUESTS = 1000;

  /**
   * The exception's class name, by run id. The exception's message may contain a secret, so it is
   * only logged.
   */
  private final Map<Long, String> causes = new HashMap<>();

  /** The ids of the faulty runs found in the current batch. Some may never have been stored. */
  private final Set<Long> foundInBatch = new HashSet<>();

  /**
   * Submissions whose run threw before it was stored. They are remembered because a backfill would
   * submit the same request again on each pass.
   */
  private final Map<Object, String> requests =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(MAX_REQUESTS)
          .<Object, String>build()
          .asMap();

  /**
   * Registers a fault. Returns false if the run already had one, which means that excluding the run
   * did not help.
   */
  public boolean add(RunFault fault) {
    Throwable cause = requireNonNull(fault.getCause());
    if (causes.putIfAbsent(fault.runId(), cause.getClass().getSimpleName()) != null) {
      return false;
    }
    foundInBatch.add(fault.runId());
    LogContext.forRun(
        fault.runId(),
        () ->
            LOG.error(
                "The JobTracker had an internal error while processing run {}, and has isolated it. Other runs continue.",
                fault.runId(),
                cause));
    return true;
  }

  /** Forgets the faults found in this batch, except those of runs that are now quarantined. */
  public void endBatch(Set<Long> quarantined) {
    foundInBatch.removeAll(quarantined);
    causes.keySet().removeAll(foundInBatch);
    foundInBatch.clear();
  }

  public Optional<String> causeOf(long runId) {
    return Optional.ofNullable(causes.get(runId));
  }

  public boolean hasFoundAny() {
    return !foundInBatch.isEmpty();
  }

  public boolean wasFoundInBatch(long runId) {
    return foundInBatch.contains(runId);
  }

  public void remove(long runId) {
    causes.remove(runId);
  }

  /**
   * Returns the recorded fault of a submission whose run is about to get this id. The supplier of
   * the request's key is called only if there are faults.
   */
  public Optional<String> causeOfRequest(long runId, Supplier<Object> request) {
    if (causes.containsKey(runId)) {

      requests.put(request.get(), causes.get(runId));
    }
    return requests.isEmpty() ? Optional.empty() : Optional.ofNullable(requests.get(request.get()));
  }
}
