package dev.headway.core.scheduling;

import dev.headway.core.project.ProjectVersion;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a task asks of a slot. Tasks with equal needs fit the same slots.
 *
 * <p>The task that places a run asks for what all the run's jobs will need.
 *
 * @param worker the one that has the run's directory
 * @param executor the worker that the run asked for, by its id, its host or its number
 * @param laterTypes the job types of the rest of the run
 * @param memory what the attempt holds while it runs, in bytes
 * @param mostMemory what the largest job of the run will hold
 * @param cappedRun the id of its run, if that may have only so many jobs running; otherwise -1
 * @param shunned the workers on which it has lately failed, which it takes only if no other has
 *     room
 * @param among the ids of the only workers that it wants, unless it is empty
 * @param origin whose work it is, which a worker that cannot confine it must know
 */
public record Needs(
    @Nullable String worker,
    @Nullable String executor,
    String jobType,
    Set<String> laterTypes,
    Set<String> labels,
    long memory,
    long mostMemory,
    @Nullable String pool,
    long cappedRun,
    boolean isBackfill,
    Set<String> shunned,
    Set<String> among,
    @Nullable Origin origin) {
  /** The version that a task comes from, and who uploaded and started it. */
  public record Origin(ProjectVersion version, String user) {}

  /** With no origin. */
  public Needs(
      @Nullable String worker,
      @Nullable String executor,
      String jobType,
      Set<String> laterTypes,
      Set<String> labels,
      long memory,
      long mostMemory,
      @Nullable String pool,
      long cappedRun,
      boolean isBackfill,
      Set<String> shunned,
      Set<String> among) {
    this(
        worker,
        executor,
        jobType,
        laterTypes,
        labels,
        memory,
        mostMemory,
        pool,
        cappedRun,
        isBackfill,
        shunned,
        among,
        null);
  }

  /** With no choice made among the workers. */
  public Needs(
      @Nullable String worker,
      @Nullable String executor,
      String jobType,
      Set<String> laterTypes,
      Set<String> labels,
      long memory,
      long mostMemory,
      @Nullable String pool,
      long cappedRun,
      boolean isBackfill) {
    this(
        worker,
        executor,
        jobType,
        laterTypes,
        labels,
        memory,
        mostMemory,
        pool,
        cappedRun,
        isBackfill,
        Set.of(),
        Set.of());
  }

  public Needs onlyAmong(Set<String> workers) {
    return new Needs(
        worker,
        executor,
        jobType,
        laterTypes,
        labels,
        memory,
        mostMemory,
        pool,
        cappedRun,
        isBackfill,
        shunned,
        workers,
        origin);
  }
}
