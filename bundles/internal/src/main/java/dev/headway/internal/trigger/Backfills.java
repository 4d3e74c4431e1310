package dev.headway.internal.trigger;

import dev.headway.core.run.Status;
import dev.headway.internal.project.Project;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The server's backfills. The caller must check the user's rights. */
@ProviderType
public interface Backfills {
  /** Which of a range's times get a run. */
  enum Choice {
    /** The intervals that are not done. */
    MISSING,
    /** The intervals that are not done, and have a run that failed or was killed. */
    FAILED,
    ALL
  }

  /**
   * The parameters of a backfill.
   *
   * @param from a date or a time, in the schedule's zone
   * @param to a date or a time, in the schedule's zone; a date includes its whole day
   * @param schedule the schedule whose ticks and options to use. Default: the flow's only one, or
   *     else each midnight
   * @param parameters flow parameters that override the schedule's
   * @param ignoresConditions whether to start without waiting for the flows that the schedule
   *     depends on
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
   * The progress of a backfill.
   *
   * @param runs the number of its runs with each status, without those that a flow-level retry has
   *     replaced
   * @param reason why it is starting no more runs at present
   */
  record Progress(Backfill backfill, Map<Status, Integer> runs, @Nullable String reason) {}

  /** Computes the intervals of a backfill, and stores nothing. */
  Backfill plan(Project project, String flow, Request request, String user);

  /**
   * The intervals of a plan that would wait for something outside it, in the order of their runs.
   */
  List<Wait> waits(Backfill plan);

  /** Returns the state of the intervals that a backfill could cover in the days up to a date. */
  FlowCalendar calendar(
      Project project, String flow, Optional<String> schedule, Optional<String> to, int days);

  Progress start(Backfill plan);

  Progress progress(long id);

  /** Lists the backfills of the projects, newest first. */
  List<Progress> list(Set<Long> projectIds, long before, int limit);

  /**
   * Changes a backfill's state. Pausing lets its unfinished runs continue, and cancelling kills
   * them.
   */
  Progress change(long id, Backfill.State state, String user);

  /** Returns the backfills that are running or paused, sorted by id. */
  List<Backfill> open();

  /**
   * Makes later runs start as the given user. If the backfill was paused because of the previous
   * user, it resumes.
   */
  void handOver(long id, String user);

  /** Pauses the backfills whose user is gone or has lost the right, and sends an alert. */
  void pauseOwnerless();
}
