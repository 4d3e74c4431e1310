package dev.headway.internal.worker;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a worker has learnt about an attempt, beyond its log and its end.
 *
 * @param typeVersion the version of the bundle that offered the job's type
 * @param percent how far the engine says that it has got
 * @param link the engine's own page for the work
 * @param counters those of its MapReduce jobs, summed, by group and name
 * @param applications the YARN applications that it submitted
 * @param liveApplications those of them that are not known to have ended
 */
public record AttemptDetails(
    @Nullable String typeVersion,
    @Nullable Integer percent,
    @Nullable String link,
    Map<String, Map<String, Long>> counters,
    List<String> applications,
    List<String> liveApplications) {
  /**
   * The generated property that tells a retry which applications may have outlived the attempts
   * before it, with commas.
   */
  public static final String LEFT_APPLICATIONS = "headway.left.applications";

  /** Likewise, the job's attempts that did not succeed in the runs that this run retries. */
  public static final String LEFT_ATTEMPTS = "headway.left.attempts";

  public static final AttemptDetails NONE =
      new AttemptDetails(null, null, null, Map.of(), List.of());

  public AttemptDetails {
    liveApplications = requireNonNullElse(liveApplications, List.of());
  }

  /** With no application alive. */
  public AttemptDetails(
      @Nullable String typeVersion,
      @Nullable Integer percent,
      @Nullable String link,
      Map<String, Map<String, Long>> counters,
      List<String> applications) {
    this(typeVersion, percent, link, counters, applications, List.of());
  }

  /** Whether an engine has reported anything. */
  public boolean hasProgress() {
    return percent != null || link != null || !counters.isEmpty() || !applications.isEmpty();
  }
}
