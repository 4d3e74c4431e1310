package dev.headway.cli.resume;

import static java.util.Objects.requireNonNull;

import dev.headway.cli.report.TextFormat;
import dev.headway.internal.project.FlowNode;
import dev.headway.internal.project.FlowOrder;
import dev.headway.internal.secret.JobOutputs;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which jobs of a flow run, given the saved results of its last run. */
public final class ResumePlan {

  /** The generation of a job that has to run, which puts every result downstream out of date. */
  private static final long PENDING = Long.MAX_VALUE;

  private final FlowOrder order;
  private final JobSelection selection;
  private final Set<String> disabled;
  private final Map<String, SavedRun.JobResult> results;

  /** The jobs whose success is still valid. */
  private final Set<FlowNode> standing = Collections.newSetFromMap(new IdentityHashMap<>());

  private final Set<String> running = new LinkedHashSet<>();

  /** The jobs that run again only to give their children outputs that could not be saved. */
  private final Set<String> repeatedForSecrets = new LinkedHashSet<>();

  ResumePlan(
      FlowOrder order,
      JobSelection selection,
      Collection<String> disabled,
      Map<String, SavedRun.JobResult> results) {
    this.order = order;
    this.selection = selection;
    this.disabled = Set.copyOf(disabled);
    this.results = results;
    order.propagate(this::visitForValidity);
    order.propagate(this::visitForSelection);
    if (selection.mode() == JobSelection.Mode.RESUME) {
      addSourcesOfSecrets();
    }
  }

  private long visitForValidity(FlowNode job, long upstream) {
    SavedRun.JobResult result = results.get(job.nestedId());
    if (selection.names(job)) {
      return PENDING;
    }
    if (result != null
        && result.hasSucceeded()
        && upstream <= result.generation()
        && !result.lacksAParentOf(job)) {
      standing.add(job);
      return result.generation();
    }
    // The jobs after a branch that was not taken have not needed it. Its condition reads only
    // outputs, so it stays false unless it has been edited or something upstream runs.
    boolean isPassedOver =
        job.isWithin(disabled)
            || (result != null
                && result.ending() == SavedRun.Ending.NOT_RUN
                && !result.isOfAnotherDefinitionThan(job));
    return isPassedOver ? upstream : PENDING;
  }

  private long visitForSelection(FlowNode job, long upstream) {
    boolean isSelected =
        switch (selection.mode()) {
          case ALL -> true;
          case RESUME -> !standing.contains(job);
          case ONLY -> selection.names(job);
          case FROM -> selection.names(job) || upstream > 0;
        };
    if (isSelected && !job.isWithin(disabled)) {
      running.add(job.nestedId());
    }
    return isSelected ? 1 : 0;
  }

  private void addSourcesOfSecrets() {
    Deque<String> unvisited = new ArrayDeque<>(running);
    while (!unvisited.isEmpty()) {
      for (FlowNode source : sourcesOf(unvisited.pop()).toList()) {
        String id = source.nestedId();
        if (succeeded(source).filter(result -> !result.secretOutputs().isEmpty()).isPresent()
            && !source.isWithin(disabled)
            && running.add(id)) {
          standing.remove(source);
          repeatedForSecrets.add(id);
          unvisited.push(id);
        }
      }
    }
  }

  private Stream<FlowNode> sourcesOf(String job) {
    return order.inputSources(requireNonNull(order.all().get(job)));
  }

  private Optional<SavedRun.JobResult> succeeded(FlowNode job) {
    return Optional.ofNullable(results.get(job.nestedId()))
        .filter(SavedRun.JobResult::hasSucceeded);
  }

  /** Returns the nested ids of the jobs that run, in an order in which they could. */
  public Set<String> running() {
    return running;
  }

  Stream<FlowNode> standing() {
    return order.jobs().filter(standing::contains);
  }

  /** Returns the jobs that have run before and do not stand, and whose files may be left. */
  Stream<FlowNode> superseded() {
    return order
        .jobs()
        .filter(
            job ->
                !standing.contains(job)
                    && Optional.ofNullable(results.get(job.nestedId()))
                        .filter(result -> result.ending() != SavedRun.Ending.NOT_RUN)
                        .isPresent());
  }

  /** Returns the generation of a new result of the job. */
  long generationOf(String job, long next) {
    return repeatedForSecrets.contains(job) ? requireNonNull(results.get(job)).generation() : next;
  }

  /**
   * Returns the nodes to skip, each with its outputs. An embedded flow in which nothing runs is
   * skipped as a whole, so that its condition is not evaluated again.
   */
  Map<String, Map<String, String>> skipped() {
    if (!selection.usesSavedRun()) {
      return Map.of();
    }
    Set<String> entered =
        running.stream()
            .flatMap(job -> requireNonNull(order.all().get(job)).withEnclosing())
            .map(FlowNode::nestedId)
            .collect(Collectors.toSet());
    Map<String, Map<String, String>> skipped = new HashMap<>();
    for (FlowNode node : order.all().values()) {
      if (!entered.contains(node.nestedId())) {
        Map<String, String> outputs = new HashMap<>();
        order
            .outputSources(node)
            .flatMap(source -> succeeded(source).stream())
            .forEach(
                result -> {
                  outputs.putAll(result.outputs());
                  // A child that uses such an output must fail, and not run with a default.
                  result
                      .secretOutputs()
                      .forEach(key -> outputs.put(JobOutputs.nullMarker(key), ""));
                });
        skipped.put(node.nestedId(), outputs);
      }
    }
    return skipped;
  }

  /** Returns sentences that say what is not run again, and what the jobs that do run will lack. */
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    addNote(notes, "Succeeded before, and not run again: %s.", standing().map(FlowNode::nestedId));
    addNote(
        notes,
        "Changed since then: %s. To run such a job again, use --from.",
        standing()
            .filter(job -> succeeded(job).orElseThrow().isOfAnotherDefinitionThan(job))
            .map(FlowNode::nestedId));
    addNote(
        notes,
        "Run again, because outputs that hold a secret are not saved: %s.",
        repeatedForSecrets.stream());
    List<FlowNode> parents =
        running.stream()
            .flatMap(this::sourcesOf)
            .filter(source -> !running.contains(source.nestedId()) && !source.isWithin(disabled))
            .toList();
    addNote(
        notes,
        "Warning: The outputs of %s are not there, and any files are incomplete, because no successful run is saved. The jobs that come next run all the same.",
        parents.stream().filter(parent -> succeeded(parent).isEmpty()).map(FlowNode::nestedId));
    addNote(
        notes,
        "Warning: The saved outputs of %s are out of date, because an earlier job has run or failed since.",
        parents.stream()
            .filter(parent -> succeeded(parent).isPresent() && !standing.contains(parent))
            .map(FlowNode::nestedId));
    addNote(
        notes,
        "Warning: These outputs are not there, because they hold a secret: %s.",
        parents.stream()
            .flatMap(
                parent ->
                    succeeded(parent).stream()
                        .flatMap(result -> result.secretOutputs().stream())
                        .map(key -> parent.nestedId() + ":" + key)));
    return notes;
  }

  private static void addNote(List<String> notes, String format, Stream<String> names) {
    List<String> distinct = names.distinct().toList();
    if (!distinct.isEmpty()) {
      notes.add(format.formatted(TextFormat.list(distinct)));
    }
  }
}
