package dev.headway.jobtracker.run;

import dev.headway.core.run.Status;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.worker.AttemptId;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a job's attempts may have left running on YARN.
 *
 * @param attempts the most recent unsuccessful attempts, whose ids tag their YARN applications
 * @param applications the reported applications that are not known to have ended
 */
public record YarnLeftovers(List<AttemptId> attempts, List<String> applications) {
  static final YarnLeftovers NONE = new YarnLeftovers(List.of(), List.of());

  private static final int MAX_ATTEMPTS = 100;

  /**
   * Returns the leftovers after an attempt has ended. An attempt that submitted an application had
   * first stopped the leftovers of the earlier attempts.
   */
  YarnLeftovers after(AttemptRecord ended) {
    if (ended.status() == Status.SUCCEEDED) {
      return NONE;
    }
    YarnLeftovers its = new YarnLeftovers(List.of(ended.id()), ended.details().liveApplications());
    return ended.details().applications().isEmpty() ? and(its) : its;
  }

  public YarnLeftovers and(YarnLeftovers later) {
    if (later.attempts.isEmpty() && later.applications.isEmpty()) {
      return this;
    }
    return new YarnLeftovers(
        Stream.concat(attempts.stream(), later.attempts.stream())
            .skip(Math.max(0, attempts.size() + later.attempts.size() - MAX_ATTEMPTS))
            .toList(),
        Stream.concat(applications.stream(), later.applications.stream()).distinct().toList());
  }
}
