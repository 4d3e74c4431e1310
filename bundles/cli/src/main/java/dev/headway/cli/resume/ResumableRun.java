package dev.headway.cli.resume;

import static java.util.Objects.requireNonNull;

import dev.headway.cli.report.TextFormat;
import dev.headway.core.RefusedException;
import dev.headway.internal.io.Folders;
import dev.headway.internal.project.FlowNode;
import dev.headway.internal.project.Project;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.internal.tracker.LocalRuns;
import dev.headway.internal.tracker.Resumption;
import dev.headway.internal.worker.LocalRunWorker;
import dev.headway.runtime.LocalCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A local run that may continue a saved one, and that is saved in turn when it ends. */
public final class ResumableRun {

  private final LocalCluster cluster;
  private final SavedRuns savedRuns;
  private final LocalRunRequest request;
  private final Masks masks;
  private final SavedInputs inputs;
  private final Optional<SavedRuns.Entry> earlier;
  private final ResumePlan plan;
  private final Resumption identity;
  private final List<String> notes = new ArrayList<>();

  /** It is null until a job is about to start. */
  private volatile @Nullable RunDirectory directory;

  /** Plans the run. Refuses a {@code --resume} that could not rely on the last run. */
  public ResumableRun(
      LocalCluster cluster,
      SavedRuns savedRuns,
      Optional<SavedRuns.Entry> last,
      LocalRunRequest request) {
    this.cluster = cluster;
    this.savedRuns = savedRuns;
    this.request = request;
    this.masks = request.masks();
    this.inputs = SavedInputs.of(request, masks);
    this.earlier = last.filter(entry -> isUsable(entry.run()));
    this.plan = planFrom(earlier.map(SavedRuns.Entry::run));
    this.identity =
        earlier
            .map(entry -> entry.run().identity())
            .orElseGet(() -> Resumption.ofNewRun(cluster.clock().millis()));
    earlier.ifPresent(
        entry -> notes.add(0, "Going on from the last run, " + inputs.describe() + "."));
    notes.addAll(plan.notes());
  }

  private ResumePlan planFrom(Optional<SavedRun> run) {
    return new ResumePlan(
        request.order(),
        request.selection(),
        request.options().disabled(),
        run.map(SavedRun::jobs).orElse(Map.of()));
  }

  private boolean isUsable(SavedRun run) {
    boolean isResume = request.selection().mode() == JobSelection.Mode.RESUME;
    ResumePlan draft = planFrom(Optional.of(run));
    List<FlowNode> standing = draft.standing().toList();
    InputComparison comparison = new InputComparison(run.inputs(), inputs, request, cluster);
    Optional<String> conflict = comparison.conflict(standing);
    if (conflict.isPresent()) {
      if (isResume) {
        throw RefusedException.invalid(
            conflict.get() + " To change that, run the flow without --resume.");
      }
      notes.add(conflict.get() + " Its results are not used, and are replaced.");
      return false;
    }
    Optional<String> staleFiles = comparison.conflict(draft.superseded().toList());
    if (standing.isEmpty()) {
      // Only a job that runs alone leaves later results that another --only can build on.
      return request.selection().mode() == JobSelection.Mode.ONLY && staleFiles.isEmpty();
    }
    String omission = run.files().omission();
    if (omission != null && !draft.running().isEmpty()) {
      if (isResume) {
        throw RefusedException.invalid(
            "%s Run the flow without --resume, or go on without those files with --from %s."
                .formatted(omission, draft.running().iterator().next()));
      }
      notes.add("Warning: " + omission);
    }
    staleFiles
        .filter(any -> run.files().bytes() > 0)
        .ifPresent(
            reason -> notes.add("Warning: " + reason + " Any files that it made are still there."));
    Optional.of(comparison.editedKeys(standing))
        .filter(keys -> !keys.isEmpty())
        .ifPresent(
            keys ->
                notes.add(
                    "Warning: The project now gives %s another value than the jobs that are not run again had. To run one again, use --from."
                        .formatted(TextFormat.list(keys))));
    return true;
  }

  /** Returns the nested ids of the jobs that run. */
  public Set<String> jobs() {
    return plan.running();
  }

  /** Returns sentences that say what the run takes over, and what it lacks. */
  public List<String> notes() {
    return notes;
  }

  /** Starts the run, and returns its id. */
  public long submit(Project project) {
    cluster
        .service(LocalRunWorker.class)
        .setDirectoryListener(
            (run, path) -> {
              // The runs of called flows have other submission times, and directories of their own.
              if (run.submitTime() == identity.submitTime() && directory == null) {
                RunDirectory created = new RunDirectory(path, request.files());
                if (earlier.isPresent()) {
                  created.restore(earlier.get().run().files(), earlier.get().files());
                }
                directory = created;
              }
            });
    Map<String, Map<String, String>> skipped = plan.skipped();
    // An output may be the absolute path of a file in the run's directory.
    earlier.ifPresent(
        entry ->
            skipped
                .values()
                .forEach(
                    outputs -> outputs.replaceAll((key, value) -> relocated(value, entry.run()))));
    long runId =
        cluster
            .service(LocalRuns.class)
            .submit(
                new LocalRuns.Request(
                    project,
                    request.flow().id(),
                    request.options(),
                    LocalCluster.USER,
                    request.occasion()),
                new Resumption(
                    identity.submitTime(), identity.uuid(), identity.startTime(), skipped));
    if (earlier.isEmpty()) {
      forgetLastRun();
    }
    return runId;
  }

  private String relocated(String value, SavedRun from) {
    return value.replace(from.folder(), cluster.folder().toString());
  }

  /** If this process is killed, an older run must not pass for the last one. */
  private void forgetLastRun() {
    try {
      savedRuns.forget(request.flow().id());
    } catch (IOException e) {
      // Saving this run will fail for the same reason, and says so.
    }
  }

  /**
   * Saves the run, which has ended. Returns whether there was anything to save.
   *
   * @param isKept whether the run's directory must stay whole
   */
  public boolean save(NodeView flow, boolean isKept) throws IOException {
    RunDirectory files = directory;
    if (files == null) {
      return false;
    }
    Masks all =
        masks
            .and(request.masksOfFiles())
            .and(LocalRunRequest.masksOf(flow.jobs().map(NodeView::outputs)));
    long maxBytes = WorkerSettings.SAVED_RUNS_SIZE.from(cluster.settings());
    Path draft = savedRuns.newDraft();
    try {
      SavedRun.FileChanges changes =
          files.save(SavedRuns.filesIn(draft), new SecretScanner(all), maxBytes, isKept);
      // Files that an earlier run could not save are still missing.
      String omission =
          Optional.ofNullable(changes.omission())
              .or(
                  () ->
                      earlier
                          .filter(any -> plan.standing().findAny().isPresent())
                          .map(entry -> entry.run().files().omission()))
              .orElse(null);
      savedRuns.commit(
          draft,
          new SavedRun(
              request.flow().id(),
              cluster.folder().toString(),
              new Resumption(
                  identity.submitTime(),
                  identity.uuid(),
                  identity.startTime() < 0 ? flow.startTime() : identity.startTime(),
                  Map.of()),
              inputs,
              resultsOf(flow, all),
              new SavedRun.FileChanges(
                  changes.originals(), changes.deleted(), changes.bytes(), omission)),
          cluster.clock().millis(),
          maxBytes);
      return true;
    } finally {
      Folders.deleteRecursively(draft);
    }
  }

  private Map<String, SavedRun.JobResult> resultsOf(NodeView flow, Masks secrets) {
    Map<String, SavedRun.JobResult> results = new HashMap<>();
    earlier.ifPresent(
        entry ->
            entry
                .run()
                .jobs()
                .forEach(
                    (job, result) ->
                        results.put(
                            job, result.withOutputs(value -> relocated(value, entry.run())))));
    long next =
        results.values().stream().mapToLong(SavedRun.JobResult::generation).max().orElse(0) + 1;
    flow.jobs()
        .filter(job -> plan.running().contains(job.nestedId()))
        .forEach(
            job ->
                results.put(
                    job.nestedId(),
                    SavedRun.JobResult.of(
                        job,
                        requireNonNull(request.order().all().get(job.nestedId())),
                        plan.generationOf(job.nestedId(), next),
                        secrets)));
    return results;
  }
}
