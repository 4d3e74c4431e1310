package dev.headway.internal.worker;

import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.project.Property;
import dev.headway.core.task.Briefing;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.connection.ConnectionParts;
import dev.headway.internal.secret.Masks;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An instruction from the JobTracker to a worker. Every action is idempotent. */
public sealed interface Action {
  /**
   * Start an attempt.
   *
   * @param project the same for all the runs of one project, and usable as a file name
   * @param isTrusted whether an admin has exempted the project from confinement
   * @param name the job's name
   * @param zone the time zone in which date expressions are evaluated
   * @param directory the job's default working directory, relative to the project's root
   * @param properties merged by precedence, before substitution
   * @param verbatimKeys the generated keys whose values must not be substituted
   * @param secrets the project's secrets that the job uses, by their keys, such as {@code
   *     secret.db}
   * @param connection the connection that the job names, if its project may use that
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
      @Nullable ConnectionSettings connection,
      Set<String> proxyUsers,
      @Nullable TaskAssignment assignment)
      implements Action {
    /** Returns this launch with other properties and secrets. */
    public Launch with(Map<String, Property> newProperties, Map<String, String> newSecrets) {
      return new Launch(
          attempt,
          project,
          isTrusted,
          name,
          type,
          archiveHash,
          runFiles,
          zone,
          directory,
          newProperties,
          verbatimKeys,
          newSecrets,
          connection,
          proxyUsers,
          assignment);
    }

    /** Returns the masks for the secrets and the connection. */
    public Masks masks() {
      return (connection == null ? Masks.NONE : ConnectionParts.masks(connection))
          .and(secrets.values());
    }

    @Override
    public String toString() {
      return "Launch[" + attempt + " of " + name + "]";
    }
  }

  /**
   * What the run's directory must contain before an attempt starts in it.
   *
   * @param mustExist whether earlier jobs have worked there, so that a new directory is not
   *     acceptable
   * @param firstArchiveHash if the run has moved to a newer version, the archive that it started
   *     with
   * @param predecessor the run whose directory it takes over, or -1
   */
  record RunFiles(boolean mustExist, @Nullable String firstArchiveHash, long predecessor) {
    public static final RunFiles FRESH = new RunFiles(false, null, -1);
  }

  /**
   * Stop an attempt, or make sure that it never starts.
   *
   * @param isOfRun whether the whole run is being killed, including what its earlier jobs left
   *     running
   */
  record Kill(AttemptId attempt, String reason, boolean isOfRun) implements Action {}

  /** Pass the briefing on to the attempt. */
  record SendBriefing(AttemptId attempt, Briefing briefing) implements Action {}

  /** Delete the files of the run's plans, except those of the listed plans. */
  record DeletePlanFiles(RunKey run, Set<String> plans) implements Action {}

  /** The attempt's log is stored up to this position. Send what follows it. */
  record ContinueLog(AttemptId attempt, LogPosition position) implements Action {}

  /** The attempt's end is stored, or is not needed. Forget the attempt. */
  record Release(AttemptId attempt) implements Action {}

  /**
   * Install these job-type bundles, and remove any others that an earlier Deploy installed. The map
   * gives each bundle's SHA-1 by its name.
   */
  record Deploy(Map<String, String> bundles) implements Action {}

  /** The worker has been decommissioned and has no work left. Stop. */
  record Decommissioned() implements Action {}

  /** No other process uses this worker's id, so the id and its attempts belong to this process. */
  record Confirmed() implements Action {}

  /** Another process has this worker's id. Stop. */
  record Superseded() implements Action {}

  /** The run has been killed. Kill whatever its jobs left running. */
  record KillRun(RunKey run) implements Action {}

  /** The run has ended. Delete its directory after the delay. */
  record CleanUp(RunKey run, Duration delay, boolean hasSucceeded) implements Action {}

  /**
   * A placeholder for an action of a later release, which this worker cannot perform. It is never
   * sent.
   */
  record Unknown(String kind) implements Action {}
}
