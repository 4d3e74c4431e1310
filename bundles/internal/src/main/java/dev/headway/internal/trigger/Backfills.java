package dev.headway.internal.trigger;

import dev.headway.core.run.Status;
import dev.headway.internal.project.Project;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The server's backfills. Checking that the caller has the right is the caller's work. */
@ProviderType
public interface Backfills {
  /** Which of a range's times get a run. */
  enum Choice {
    /** Those that are not done. */
    MISSING,
    /** Those that are not done, and have a run that failed or was killed. */
    FAILED,
    ALL
  }

  /**
   * What is asked for.
   *
   * @param from a date or a time, in the schedule's zone
   * @param to likewise; a date includes its whole day
   * @param schedule the one whose ticks and options to use. Default: the flow's only one, or else
   *     each midnight
   * @param parameters laid over the schedule's
   * @param ignoresConditions whether to go ahead without the flows that the schedule waits for
   */
  record Request(
      String from,
      String to,
      Optional<String> schedule,
      Choice choice,
      boolean isNewestFirst,
      int parallel,
      Map<String, String> parameters,
      boolean ignoresConditions) {}

  /** An interval that could not start at present, and the sentence that says why. */
  record Wait(long time, String reason) {}

  /**
   * How far one has come.
   *
   * @param runs how many stand at each status, leaving out those that a flow-level retry has
   *     replaced
   * @param reason why it starts no more at present
   */
  record Progress(Backfill backfill, Map<Status, Integer> runs, @Nullable String reason) {}

  /** Works out the times, and stores nothing. */
  Backfill plan(Project project, String flow, Request request, String user);

  /**
   * The intervals of a plan that would wait for something outside it, in the order of their runs.
   */
  List<Wait> waits(Backfill plan);

  Progress start(Backfill plan);

  Progress progress(long id);

  /** Newest first. */
  List<Progress> list(Set<Long> projectIds, long before, int limit);

  /** Pausing lets its runs go on. Cancelling kills them. */
  Progress change(long id, Backfill.State state, String user);

  /** Those that are running or paused, by id. */
  List<Backfill> open();

  /** Its later runs are that user's. If it was paused for the earlier user's sake, it goes on. */
  void handOver(long id, String user);

  /** Pauses, with an alert, those whose user is gone or has lost the right. */
  void pauseOwnerless();
}
