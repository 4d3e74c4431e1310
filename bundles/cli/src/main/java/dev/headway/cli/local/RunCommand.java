package dev.headway.cli.local;

import static java.util.Objects.requireNonNull;

import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.options.CommonOptions;
import dev.headway.cli.report.TextFormat;
import dev.headway.cli.resume.JobSelection;
import dev.headway.cli.resume.LocalRunRequest;
import dev.headway.cli.resume.ResumableRun;
import dev.headway.cli.resume.SavedInputs;
import dev.headway.cli.resume.SavedRun;
import dev.headway.cli.resume.SavedRuns;
import dev.headway.core.RefusedException;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.internal.log.RunLogs;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.run.NodeView;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.settings.RunSettings;
import dev.headway.internal.tracker.Deferrals;
import dev.headway.runtime.ErrorText;
import dev.headway.runtime.LocalCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code headway run}. */
@Command(
    name = "run",
    header = "Run a flow locally, with no server.",
    description = {
      "",
      "Prints what the jobs print, as they print it. They work in a copy of the project, which is deleted at the end. Ctrl-C kills them. Their results and the files that they made are saved in the home, for --resume, --only and --from.",
      ""
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:The run succeeded.",
      "1:It failed.",
      "2:The project or the command line is wrong, and nothing ran.",
      "130:Ctrl-C ended it."
    },
    footer = {
      "",
      "Examples:",
      "  headway run sales -p day=2026-03-02",
      "  headway run sales --resume"
    },
    sortOptions = false,
    sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class RunCommand extends ContextCommand {

  @Mixin ProjectFlowOptions project;

  @Mixin RunInputOptions inputs;

  @Option(
      names = "--resume",
      description =
          "Go on from the project's last local run, with its options and with the files as they are now. What succeeded is not run again.")
  boolean resumes;

  @Option(
      names = "--only",
      paramLabel = "JOB",
      description = "Run only this job or embedded flow, with what the last local run has saved.")
  List<String> only = new ArrayList<>();

  @Option(
      names = "--from",
      paramLabel = "JOB",
      description = "Like --only, but also run everything that comes after the job.")
  List<String> from = new ArrayList<>();

  @Option(
      names = "--slots",
      paramLabel = "N",
      description = "How many jobs run at once. Default: 10")
  int slots = 10;

  @Option(
      names = "--keep",
      description = "Keep the copy of the project, with whatever the jobs wrote there.")
  boolean keep;

  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException, InterruptedException {
    JobSelection asked = selection();
    RunOptions given = inputs.options();
    RunInputOptions.Credentials credentials =
        inputs.readCredentials(project.source, context().service(ProjectReader.class));
    SavedRuns savedRuns = new SavedRuns(common.home(), project.source);
    Optional<SavedRuns.Entry> last =
        asked.usesSavedRun() ? savedRuns.last(project.flow) : Optional.empty();
    Optional<SavedRun> lastRun = last.map(SavedRuns.Entry::run);
    Optional<SavedInputs> saved = lastRun.map(SavedRun::inputs);
    if (resumes && last.isEmpty()) {
      throw RefusedException.notFound(
          "No local run of %s is saved in %s. Run it without --resume."
              .formatted(
                  project.flow == null
                      ? project.source
                      : "flow " + project.flow + " of " + project.source,
                  common.home().folder()));
    }
    saved.ifPresent(earlier -> earlier.requireSecrets(given, inputs.hasSecretsFile()));
    RunOptions merged = saved.map(earlier -> earlier.with(given)).orElse(given);
    try (LocalCluster cluster =
        new LocalCluster(
            context().framework(),
            common.home(),
            settings(),
            lastRun.map(run -> Path.of(run.folder())))) {
      Clock clock = cluster.clock();
      Occasion occasion =
          inputs
              .occasion(clock.getZone())
              .or(() -> saved.map(SavedInputs::occasion))
              .orElseGet(() -> Occasion.manual(clock.millis(), clock.getZone()));
      LocalFlow local =
          LocalFlow.load(
              cluster,
              project.source,
              project.environment.name().or(() -> saved.map(SavedInputs::environment)),
              lastRun.map(SavedRun::flow).orElse(project.flow),
              merged,
              errors());
      JobSelection selection =
          asked.namesAJob()
              ? new JobSelection(asked.mode(), local.node(asked.job()).nestedId())
              : asked;
      RunOptions options =
          RunInputOptions.withSecretParameters(
              withoutDisabling(selection, merged, given),
              local.flow(),
              parameter -> credentials.secrets().containsKey(parameter.name()));
      credentials.refuseMiscased(local.flow(), options);
      cluster.provide(local.project(), credentials.connections(), credentials.secrets());
      return run(
          cluster,
          local,
          selection,
          new ResumableRun(
              cluster,
              savedRuns,
              last,
              new LocalRunRequest(
                  local.report().definition(),
                  local.flow(),
                  local.order(),
                  local.archive(),
                  cluster.service(ProjectReader.class).files(local.archive()),
                  local.report().environment(),
                  occasion,
                  options,
                  inputs.hasSecretsFile(),
                  cluster.service(ProjectCatalog.class).masks(local.project().id()),
                  selection)));
    }
  }

  private int run(LocalCluster cluster, LocalFlow local, JobSelection selection, ResumableRun run)
      throws InterruptedException {
    local.requireJobTypes(
        run.jobs(), cluster.tracker().jobTypes(), " Use --disable to run the flow without a job.");
    if (selection.usesSavedRun() && run.jobs().isEmpty()) {
      if (selection.namesAJob()) {
        throw RefusedException.invalid(
            "%s is disabled, so there is nothing to run.".formatted(selection.job()));
      }
      out()
          .printf(
              "Every job of %s has succeeded or was disabled, so there is nothing to resume. To run one, use --only or --from.%n",
              local.flow().id());
      return ExitCode.OK;
    }
    cluster.prepareRun();
    Terminal terminal = Terminal.of(out());
    List<String> heading = new ArrayList<>(run.notes());
    heading.add(
        "Running %s%s: %s."
            .formatted(
                local.flow().id(),
                local.inEnvironment(),
                TextFormat.count(run.jobs().size(), "job")));
    Predicate<String> isShown = job -> !selection.usesSavedRun() || run.jobs().contains(job);
    NodeView ended =
        new RunFollower(
                cluster.tracker(),
                context().service(RunLogs.class),
                run.jobs(),
                isShown,
                terminal,
                new ApprovalPrompt(
                    context().service(Deferrals.class), context().in(), LocalCluster.USER))
            .run(() -> run.submit(local.project()), heading);
    boolean isSuccess = ended.status() == Status.SUCCEEDED;
    if (isSuccess
        && selection.namesAJob()
        && ended
            .jobs()
            .filter(
                job ->
                    requireNonNull(local.order().all().get(job.nestedId()))
                        .isWithin(List.of(selection.job())))
            .noneMatch(
                job ->
                    job.status() == Status.SUCCEEDED || job.status() == Status.FAILED_SUCCEEDED)) {
      terminal.line("But %s, which was asked for, has not succeeded.".formatted(selection.job()));
      isSuccess = false;
    }
    if (keep) {
      terminal.line("The run's files are kept under " + cluster.keep());
    }
    terminal.flush("");
    save(run, ended, isSuccess);
    return isSuccess ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  /** The run's own result stands even if it cannot be saved. */
  private void save(ResumableRun run, NodeView ended, boolean isSuccess) {
    try {
      if (run.save(ended, keep)
          && !isSuccess
          && ended.jobs().anyMatch(job -> job.status() == Status.SUCCEEDED)) {
        errors().println("To go on from here, mend the project and run it with --resume.");
      }
    } catch (IOException e) {
      errors()
          .println(
              "Warning: The run cannot be resumed, because it could not be saved: "
                  + ErrorText.describe(e));
    }
  }

  private JobSelection selection() {
    if ((resumes ? 1 : 0) + only.size() + from.size() > 1) {
      throw RefusedException.invalid(
          "Give only one of --resume, --only and --from, and give it once.");
    }
    if (only.isEmpty() && from.isEmpty()) {
      return new JobSelection(resumes ? JobSelection.Mode.RESUME : JobSelection.Mode.ALL, "");
    }
    return only.isEmpty()
        ? new JobSelection(JobSelection.Mode.FROM, from.get(0))
        : new JobSelection(JobSelection.Mode.ONLY, only.get(0));
  }

  /** A job that is asked for by name runs even if the last run had disabled it. */
  private static RunOptions withoutDisabling(
      JobSelection selection, RunOptions merged, RunOptions given) {
    return merged.withDisabled(
        merged.disabled().stream()
            .filter(job -> !job.equals(selection.job()) || given.disabled().contains(job))
            .toList());
  }

  private Map<String, String> settings() {
    if (slots < 1) {
      throw RefusedException.invalid("--slots must be at least 1.");
    }
    return Map.of(RunSettings.SLOTS.key(), Integer.toString(slots));
  }
}
