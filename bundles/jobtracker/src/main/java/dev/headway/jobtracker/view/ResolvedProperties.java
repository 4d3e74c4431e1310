package dev.headway.jobtracker.view;

import static java.util.Objects.requireNonNull;

import dev.headway.core.Masks;
import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.core.project.Secret;
import dev.headway.core.run.ResolvedProperty;
import dev.headway.core.run.WorkerView;
import dev.headway.core.store.AttemptRecord;
import dev.headway.core.store.RunRecord;
import dev.headway.core.store.RunStore;
import dev.headway.core.store.StoredRun;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.graph.RunGraph;
import dev.headway.jobtracker.properties.JobProperties;
import dev.headway.jobtracker.properties.Values;
import dev.headway.jobtracker.run.Run;
import dev.headway.jobtracker.state.LiveRuns;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * Works out a job's properties as its worker does. They are not stored, so overrides and the site's
 * defaults are today's.
 */
public record ResolvedProperties(
    RunStore store,
    Function<RunRecord.Submission, RunGraph> graphs,
    JobProperties properties,
    Clock clock) {
  /** Only the worker knows these, so each stands for itself. */
  private static final List<String> PATHS =
      List.of(
          "working.dir",
          "azkaban.job.log.file",
          "azkaban.job.attachment.file",
          "azkaban.job.metadata.file");

  /** By key. */
  public List<ResolvedProperty> of(
      long runId, String nestedId, OptionalInt attempt, List<WorkerView> workers) {
    StoredRun stored = store.load(runId, -1).orElseThrow(() -> LiveRuns.noSuchRun(runId));
    Run run = Run.restore(stored, graphs.apply(stored.run().submission()));
    Node node =
        run.graph()
            .find(nestedId)
            .filter(any -> !any.isFlow())
            .orElseThrow(
                () ->
                    RefusedException.notFound(
                        "Run %d has no job named '%s'.".formatted(runId, nestedId)));
    int number = attempt.orElse(run.job(node).attempt());
    long time =
        stored.attempts().stream()
            .filter(any -> any.id().task().job() == node.index() && any.id().number() == number)
            .mapToLong(AttemptRecord::startTime)
            .findFirst()
            .orElse(clock.millis());
    if (run.top().startTime() < 0) {
      throw RefusedException.conflict(
          "Run %d has not started, so its properties are not known.".formatted(runId));
    }
    Values values = properties.ofJob(run, run.job(node), number, time);
    Map<String, Property> given = new HashMap<>(values.properties());
    workers.stream()
        .flatMap(worker -> worker.jobTypes().stream())
        .filter(type -> type.name().equals(node.definition().type()))
        .findFirst()
        .ifPresent(type -> values.verbatimKeys().addAll(type.verbatimKeys()));
    for (String key : PATHS) {
      values.properties().put(key, new Property("${" + key + "}", Location.GENERATED));
      values.verbatimKeys().add(key);
    }
    // No secret is even read, so none can be shown in a form that masking would miss.
    List<String> secrets = new ArrayList<>();
    values
        .properties()
        .replaceAll(
            (key, property) -> {
              boolean isOfProject =
                  key.startsWith(Secret.PREFIX) && values.verbatimKeys().contains(key);
              if (isOfProject) {
                secrets.add(property.value());
                given.remove(key);
              }
              return isOfProject ? new Property(Masks.MASK, property.origin()) : property;
            });
    given.keySet().removeIf(key -> key.startsWith(Masks.TAG));
    return resolve(given, values, secrets);
  }

  private static List<ResolvedProperty> resolve(
      Map<String, Property> given, Values values, List<String> secrets) {
    Map<String, String> resolved = new HashMap<>();
    Map<String, String> faults = new HashMap<>();
    for (String key : values.properties().keySet()) {
      try {
        resolved.put(
            key,
            values
                .resolver()
                .resolve(key, values.properties(), values.verbatimKeys(), values.time())
                .orElse(""));
      } catch (InvalidJobException e) {
        faults.put(key, String.valueOf(e.getMessage()));
      }
    }
    Masks masks = Masks.of(Property.values(values.properties()), resolved).and(secrets);
    Map<String, String> shown = masks.apply(resolved);
    return masks.apply(Property.values(given)).entrySet().stream()
        .map(
            written ->
                new ResolvedProperty(
                    written.getKey(),
                    written.getValue(),
                    shown.get(written.getKey()),
                    faults.containsKey(written.getKey())
                        ? masks.apply(faults.get(written.getKey()))
                        : null,
                    requireNonNull(given.get(written.getKey())).origin()))
        .toList();
  }
}
