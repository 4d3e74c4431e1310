package dev.headway.jobtracker.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.run.JobState;
import dev.headway.jobtracker.run.LiveRuns;
import dev.headway.jobtracker.run.Run;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Holds the queued jobs of pipelined runs while they wait for jobs of the earlier run. These jobs
 * occupy no slot.
 */
public final class PipelinedJobs {
  /**
   * A waiting job, and the node of the earlier run whose next change causes it to be checked again.
   */
  public record Parked(Run run, JobState job, JobState watched) {}

  private final LiveRuns runs;
  private final Map<JobState, Parked> byJob = new HashMap<>();
  private final Map<JobState, Set<Parked>> byWatched = new HashMap<>();

  /**
   * The jobs that wait for a quarantined run. They are never woken, because the JobTracker's state
   * is rebuilt when that run leaves quarantine.
   */
  private final Set<JobState> blocked = new HashSet<>();

  public PipelinedJobs(LiveRuns runs) {
    this.runs = runs;
  }

  /** Parks the job if it must wait for the earlier run. Returns false if it need not wait. */
  public boolean park(Run run, JobState job) {
    long follows = run.submission().lineage().follows();
    if (follows >= 0 && runs.quarantinedOf(LiveRuns.Flow.of(run)).contains(follows)) {
      blocked.add(job);
      return true;
    }
    Optional<Parked> wait =
        runs.find(follows)
            .flatMap(
                leader ->
                    findUnfinished(
                        leader,
                        nodesToWaitFor(leader, job.node(), run.submission().options().level())))
            .map(watched -> new Parked(run, job, watched));
    wait.ifPresent(
        parked -> {
          byJob.put(job, parked);
          byWatched.computeIfAbsent(parked.watched(), key -> new LinkedHashSet<>()).add(parked);
        });
    return wait.isPresent();
  }

  /** Removes the job. Returns false if it was not parked. */
  public boolean remove(JobState job) {
    Parked parked = byJob.remove(job);
    if (parked != null) {
      byWatched.computeIfPresent(
          parked.watched(), (key, all) -> all.remove(parked) && all.isEmpty() ? null : all);
    }
    return parked != null || blocked.remove(job);
  }

  /** Releases the jobs that were waiting for the changed node. They may have to be parked again. */
  public Set<Parked> wake(JobState changed) {
    Set<Parked> woken = requireNonNullElse(byWatched.remove(changed), Set.of());
    woken.forEach(parked -> byJob.remove(parked.job()));
    return woken;
  }

  /** Returns why each of the run's parked jobs waits, by node index. */
  public Map<Integer, String> reasons(Run run) {
    Map<Integer, String> reasons = new HashMap<>();
    for (JobState job : blocked.isEmpty() ? List.<JobState>of() : run.jobs()) {
      if (blocked.contains(job)) {
        reasons.put(
            job.node().index(),
            "Waiting for run %d, which this run is pipelined behind, and which is quarantined."
                .formatted(run.submission().lineage().follows()));
      }
    }
    for (Parked parked : byJob.values()) {
      if (parked.run() == run) {
        Node watched = parked.watched().node();
        reasons.put(
            parked.job().node().index(),
            "Waiting for "
                + (watched.isTop() ? "" : watched.nestedId() + " in ")
                + "run "
                + run.submission().lineage().follows()
                + ", which this run is pipelined behind.");
      }
    }
    return reasons;
  }

  /**
   * Returns the nodes of the earlier run that must end before this node starts. Nodes are matched
   * by nested id, because the earlier run may use another project version.
   */
  private static List<Node> nodesToWaitFor(Run leader, Node node, int level) {
    if (level == 3) {
      return List.of(leader.graph().top());
    }
    List<Node> ahead = new ArrayList<>();
    leader
        .graph()
        .find(node.nestedId())
        .ifPresent(
            same -> {
              ahead.add(same);
              if (level == 2) {
                Node last = same;
                while (last.children().isEmpty() && !last.flow().isTop()) {
                  last = last.flow();
                }
                last.children().forEach(child -> addFirstJobs(child, ahead));
              }
            });
    return ahead;
  }

  private static void addFirstJobs(Node node, List<Node> jobs) {
    if (!node.isFlow()) {
      jobs.add(node);
    }
    node.nodes().stream()
        .filter(inner -> inner.parents().isEmpty())
        .forEach(inner -> addFirstJobs(inner, jobs));
  }

  /**
   * Finds an unfinished node to watch. The search starts from the last node, which tends to end
   * last, so that the parked job is woken less often.
   */
  private static Optional<JobState> findUnfinished(Run leader, List<Node> nodes) {
    for (int i = nodes.size() - 1; i >= 0; i--) {
      Node node = nodes.get(i);
      // The nodes inside a skipped or cancelled flow never change, so the flow is watched instead.
      JobState watched =
          (node.isTop() ? Stream.<Node>empty() : node.embeddingFlows().stream())
              .map(leader::job)
              .filter(flow -> !flow.isOpenFlow())
              .findFirst()
              .orElse(leader.job(node));
      if (!watched.status().isFinal()) {
        return Optional.of(watched);
      }
    }
    return Optional.empty();
  }
}
