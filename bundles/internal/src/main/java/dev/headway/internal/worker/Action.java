package dev.headway.internal.worker;

import dev.headway.core.project.Property;
import dev.headway.core.task.Briefing;
import dev.headway.core.worker.RunKey;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An order to a worker. Carrying one out twice is the same as carrying it out once. */
public sealed interface Action {
  /**
   * Start an attempt.
   *
   * @param project the same for all the runs of one project, and fit to be a file's name
   * @param isTrusted whether an admin has exempted the project from confinement
   * @param name the job's name
   * @param zone the one in which expressions take the present
   * @param directory the job's default working directory, from the project's root
   * @param properties merged by precedence, before substitution
   * @param verbatimKeys the generated keys whose values must not be read for substitutions
   * @param secrets those of the project's that the job uses, by their keys, such as {@code
   *     secret.db}
   * @param proxyUsers the accounts that the project may name in {@code user.to.proxy}
   */
  record Launch(
      AttemptId attempt,
      String project,
      boolean isTrusted,
      String name,
      String type,
      String archiveHash,
      RunFiles runFiles,
      String zone,
      String directory,
      Map<String, Property> properties,
      Set<String> verbatimKeys,
      Map<String, String> secrets,
      Set<String> proxyUsers,
      @Nullable TaskAssignment assignment)
      implements Action {
    @Override
    public String toString() {
      return "Launch[" + attempt + " of " + name + "]";
    }
  }

  /**
   * What the run's directory must hold before an attempt starts in it.
   *
   * @param mustExist whether earlier jobs have worked there, so that a new one will not do
   * @param firstArchiveHash if the run has moved to a newer version, the one that it started with
   * @param predecessor the run whose directory it takes over, or -1
   */
  record RunFiles(boolean mustExist, @Nullable String firstArchiveHash, long predecessor) {
    public static final RunFiles FRESH = new RunFiles(false, null, -1);
  }

  /**
   * Stop an attempt, or make sure that it never starts.
   *
   * @param isOfRun whether its whole run is being killed, with what the run's earlier jobs left
   *     running
   */
  record Kill(AttemptId attempt, String reason, boolean isOfRun) implements Action {}

  /** Pass this on to the attempt. */
  record Brief(AttemptId attempt, Briefing briefing) implements Action {}

  /** Delete the files of the run's plans, but for those named. */
  record Tidy(RunKey run, Set<String> plans) implements Action {}

  /** The attempt's log is stored up to here; send what follows. */
  record ContinueLog(AttemptId attempt, LogPosition position) implements Action {}

  /** The attempt's end is stored, or is of no interest; forget it. */
  record Release(AttemptId attempt) implements Action {}

  /** Have these job-type bundles, and no others that came this way. They are SHA-1s, by name. */
  record Deploy(Map<String, String> bundles) implements Action {}

  /** The worker has been decommissioned and has nothing left; stop. */
  record Retire() implements Action {}

  /** No other process answers to this worker's id, so the id and its attempts are its own. */
  record Confirmed() implements Action {}

  /** Another process has this worker's id; stop. */
  record Superseded() implements Action {}

  /** The run has been killed; end what its jobs left running. */
  record KillRun(RunKey run) implements Action {}

  /** The run has ended; delete its directory after a delay. */
  record CleanUp(RunKey run, Duration delay, boolean hasSucceeded) implements Action {}

  /**
   * Stands for an action of a later release, which this worker cannot carry out. It is never sent.
   */
  record Unknown(String kind) implements Action {}
}
