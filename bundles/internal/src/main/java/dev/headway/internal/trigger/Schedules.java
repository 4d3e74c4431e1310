package dev.headway.internal.trigger;

import dev.headway.core.project.Finding;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.run.Occasion;
import dev.headway.internal.project.Project;
import dev.headway.internal.run.RunSummary;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The server's schedules. A change is on disk when its call returns. Checking that the caller has
 * the right is the caller's work.
 */
@ProviderType
public interface Schedules {
  /**
   * A schedule as it stands.
   *
   * @param nextTime -1 if it is paused, or has no more ticks
   */
  record View(Schedule schedule, long firstTime, long nextTime) {}

  /** By id. */
  List<View> list();

  /** By id. */
  List<View> ofFlow(long projectId, String flow);

  Optional<View> find(long id);

  /** Adds a schedule, or replaces the flow's one of that name and keeps its id. */
  View put(Schedule schedule);

  /** For a change that leaves its timing alone. */
  View change(long id, UnaryOperator<Schedule> change);

  void delete(long id);

  /**
   * Its later runs are that user's. If it was paused for the earlier user's sake, it is resumed.
   */
  void handOver(long id, String user);

  /** Pauses, with an alert, those whose user is gone or has lost the right. */
  void pauseOwnerless();

  /** Newest first. */
  List<Tick> ticks(long id, long before, int limit);

  /** Of all schedules, oldest first. */
  List<Tick> waitingTicks();

  /** The last tick whose deadline has passed, unless its interval is done. */
  Optional<Tick> overdueTick(long id);

  /**
   * Those of a schedule's ticks that are late. Such a tick got no run, and no other has made up for
   * it. Unless the policy for missed ticks is ALL, one that was missed, or skipped for a lock or
   * for a run that was still going, is not late.
   */
  List<Tick> lateAmong(long id, List<Tick> ticks);

  /** The ticks that have become late since a time, newest first. */
  List<Tick> lateTicks(long id, long since);

  /** Whether later runs have done what a run failed to do, so that its interval is done. */
  boolean hasRecovered(RunSummary run);

  /**
   * The findings for a version that is about to be stored: the schedules that it would pause or
   * delete, and the dependencies and options that would name nothing. It changes nothing, and the
   * project need not exist yet.
   *
   * @param isShown which other projects the uploader may be told of
   */
  List<Finding> review(String project, ProjectDefinition definition, Predicate<Project> isShown);

  /**
   * Brings a project's schedules into line with its latest upload, or its deletion.
   *
   * @param imported for a project from another scheduler, that one's zone. The schedules that its
   *     files declare get it, and arrive paused if they are new
   * @return what the uploader should know besides the findings of {@link #review}, such as the
   *     schedules that are resumed
   */
  List<String> follow(long projectId, Optional<ZoneId> imported);

  /**
   * For a run that somebody starts, now or for a given date or time. Its interval is the last whole
   * one of the flow's schedule.
   */
  Occasion occasionOf(long projectId, String flow, Optional<String> time);

  /** Tells the ticks that wait for an event of that name in the project. */
  void post(long projectId, String event, String payload);
}
