package dev.headway.core.scheduling;

import dev.headway.core.project.ProjectVersion;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A task's requirements for a slot. Tasks with equal needs fit the same slots.
 *
 * <p>The task that decides which worker a run goes to also carries the requirements of the run's
 * other jobs.
 *
 * @param worker the id of the worker that has the run's directory and must run the task, or null if
 *     the task is not tied to a worker
 * @param executor the worker that the run asked for, by id, host or number, or null
 * @param jobType the task's job type
 * @param laterTypes the job types that the rest of the run will need
 * @param labels the labels that the worker must have
 * @param memory the memory that the attempt reserves while it runs, in bytes
 * @param mostMemory the memory that the largest job of the run will reserve, in bytes
 * @param pool the pool that limits how many such jobs run at once, or null
 * @param cappedRun the run's id if the run has a limit on its concurrent jobs, and otherwise -1
 * @param isBackfill whether the run belongs to a backfill
 * @param shunned the ids of the workers on which the task has recently failed. They are used only
 *     if no other worker has room
 * @param among the ids of the only workers that may run the task, or an empty set for no
 *     restriction
 * @param origin the task's project version and user, or null. They decide whether a worker that
 *     cannot confine jobs may run the task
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
  /**
   * Where a task comes from.
   *
   * @param version the project version, which includes the user who uploaded it
   * @param user the user who started the run
   */
  public record Origin(ProjectVersion version, String user) {}

  /** Creates needs that have no origin. */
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

  /** Creates needs that have no origin, and that neither avoid nor require particular workers. */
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

  /** Returns a copy in which {@code among} is the given set of worker ids. */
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

  /** Uses only the components that tend to differ, because every task's needs are hashed often. */
  @Override
  public int hashCode() {
    return Objects.hash(worker, jobType, pool, cappedRun, memory)
        + (origin == null ? 0 : Long.hashCode(origin.version().projectId()));
  }
}
