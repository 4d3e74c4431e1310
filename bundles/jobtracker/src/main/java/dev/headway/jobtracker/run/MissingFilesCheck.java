package dev.headway.jobtracker.run;

import dev.headway.core.RefusedException;
import dev.headway.core.run.Status;
import dev.headway.internal.run.RetryOptions;
import java.util.List;
import java.util.Set;

/**
 * Prevents a retry from running jobs without the files that their upstream jobs wrote.
 *
 * @param lostBefore the files of jobs that started before this time are gone; -1 if none are
 */
public record MissingFilesCheck(long lostBefore, RetryOptions.MissingFiles choice) {

  /**
   * Refuses the control or reruns the upstream jobs, as the user chose. Called after the control
   * has decided which jobs run again.
   */
  void handle(Run run, RunReopener reopener, boolean hadEnded) {
    if (lostBefore < 0 || choice == RetryOptions.MissingFiles.IGNORE) {
      return;
    }
    Set<JobState> before =
        GraphTraversal.upstream(run, run.jobs().stream().filter(job -> willRun(run, job)).toList());
    List<JobState> lost =
        before.stream()
            .filter(job -> job.writesFiles() && job.hasSucceeded())
            .filter(job -> job.startTime < lostBefore)
            .toList();
    if (lost.isEmpty()) {
      return;
    }
    if (choice == RetryOptions.MissingFiles.REFUSE) {
      throw RefusedException.conflict(
              "The directory of run %d is gone, with any files that %s made. Run the earlier jobs again too, with --rerun-earlier, or go on without their files, with --without-files. In the API, set missingFiles to RERUN or IGNORE."
                  .formatted(run.key().id(), GraphTraversal.names(lost)))
          .withCode(RetryOptions.MISSING_FILES);
    }
    if (!hadEnded) {
      throw RefusedException.conflict(
          "Run %d has not ended. Its earlier jobs can be run again once it has."
              .formatted(run.key().id()));
    }
    // A skipped job that has outputs succeeded in the run that this one retries, so it stays
    // skipped.
    reopener.rerunAlso(
        before.stream()
            .filter(
                job ->
                    job.hasSucceeded() || (job.status == Status.SKIPPED && job.outputs.isEmpty()))
            .toList());
  }

  private static boolean willRun(Run run, JobState job) {
    return job.node.startsProcesses()
        && job.status == Status.READY
        && job.node.embeddingFlows().stream()
            .map(run::job)
            .noneMatch(flow -> flow.status.isFinal() || flow.status == Status.DISABLED);
  }
}
