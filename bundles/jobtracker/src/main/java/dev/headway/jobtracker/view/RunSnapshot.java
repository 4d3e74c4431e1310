package dev.headway.jobtracker.view;

import dev.headway.core.run.Status;
import dev.headway.internal.store.AttemptRecord;
import dev.headway.internal.store.JobRecord;
import dev.headway.internal.store.RunRecord;
import dev.headway.internal.store.StoredRun;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.graph.RunGraph;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A stored run, with its job and attempt records indexed by node. */
final class RunSnapshot {
  private final RunRecord run;
  private final RunGraph graph;
  private final Map<Integer, JobRecord> jobs = new LinkedHashMap<>();
  private final Map<Integer, List<AttemptRecord>> attempts = new HashMap<>();

  RunSnapshot(StoredRun stored, RunGraph graph) {
    this.run = stored.run();
    this.graph = graph;
    // A run that has moved to a newer version still has records for nodes that the version removed.
    stored.jobs().stream()
        .filter(job -> graph.at(job.job()).isPresent())
        .forEach(job -> jobs.put(job.job(), job));
    stored
        .attempts()
        .forEach(
            attempt ->
                attempts
                    .computeIfAbsent(attempt.id().task().job(), job -> new ArrayList<>())
                    .add(attempt));
    RunRecord.Progress top = run.progress();
    jobs.put(
        0,
        new JobRecord(
            run.id(),
            0,
            graph.top().nestedId(),
            top.status(),
            0,
            top.startTime(),
            top.endTime(),
            top.updateTime(),
            -1,
            false,
            false,
            0,
            top.reason(),
            Map.of()));
  }

  RunRecord run() {
    return run;
  }

  RunGraph graph() {
    return graph;
  }

  /** The nodes that have a record. */
  Collection<JobRecord> recorded() {
    return jobs.values();
  }

  JobRecord job(Node node) {
    JobRecord stored = jobs.get(node.index());
    return stored != null
        ? stored
        : new JobRecord(
            run.id(),
            node.index(),
            node.nestedId(),
            Status.READY,
            0,
            -1,
            -1,
            run.submission().key().submitTime(),
            -1,
            false,
            false,
            0,
            null,
            Map.of());
  }

  /** Returns the node's attempts, oldest first. */
  List<AttemptRecord> attempts(Node node) {
    return attempts.getOrDefault(node.index(), List.of());
  }
}
