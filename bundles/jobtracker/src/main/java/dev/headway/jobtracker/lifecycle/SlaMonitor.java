package dev.headway.jobtracker.lifecycle;

import dev.headway.core.run.Status;
import dev.headway.internal.run.Sla;
import dev.headway.jobtracker.fault.RunFault;
import dev.headway.jobtracker.run.JobState;
import dev.headway.jobtracker.run.Run;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds the SLA rules that runs have broken. Each breach is reported once and recorded in the run,
 * so a restart does not repeat it.
 */
public final class SlaMonitor {
  /** A rule that has just been broken. */
  public record Breach(Run run, JobState job, Sla.Rule rule, String message) {}

  /** The live runs that have SLA rules. */
  private final Set<Run> watched = new LinkedHashSet<>();

  public void update(Run run) {
    if (run.top().status().isFinal()) {
      watched.remove(run);
    } else if (!run.submission().options().sla().rules().isEmpty()) {
      watched.add(run);
    }
  }

  /** Returns the new breaches of jobs and runs that have not ended. */
  public List<Breach> overdue(long now) {
    return watched.isEmpty()
        ? List.of()
        : watched.stream()
            .<Breach>mapMulti(
                (run, breaches) ->
                    RunFault.guard(
                        run,
                        () -> find(run, job -> !job.status().isFinal(), now).forEach(breaches)))
            .toList();
  }

  /**
   * Returns the new breaches of a node that has just ended. A failure is reported at once, without
   * waiting for the deadline.
   */
  public List<Breach> atEnd(Run run, JobState ended, long now) {
    return find(run, job -> job == ended, now);
  }

  private static List<Breach> find(Run run, Predicate<JobState> isTarget, long now) {
    List<Sla.Rule> rules = run.submission().options().sla().rules();
    List<Breach> breaches = new ArrayList<>();
    for (int index = 0; index < rules.size(); index++) {
      Sla.Rule rule = rules.get(index);
      Optional<JobState> target =
          (rule.job().isEmpty()
                  ? Optional.of(run.top())
                  : run.graph().find(rule.job()).map(run::job))
              .filter(isTarget);
      Optional<String> fault = target.flatMap(job -> violation(rule, run, job, now));
      if (fault.isPresent() && run.recordBreach(index, target.get())) {
        breaches.add(
            new Breach(
                run,
                target.get(),
                rule,
                "SLA missed: %s %s.".formatted(rule.subject(), fault.get())));
      }
    }
    return breaches;
  }

  private static Optional<String> violation(Sla.Rule rule, Run run, JobState job, long now) {
    boolean hasFailed = job.status() == Status.FAILED || job.status() == Status.KILLED;
    if (rule.needsSuccess() && hasFailed) {
      return Optional.of("ended " + job.status() + ", and had to succeed");
    }
    return job.startTime() >= 0 && run.timeSince(job.startTime(), now) >= rule.millis()
        ? Optional.of("did not " + rule.requirement())
        : Optional.empty();
  }
}
