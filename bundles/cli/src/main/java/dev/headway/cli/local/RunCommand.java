package dev.headway.cli.local;

import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.options.CommonOptions;
import dev.headway.cli.options.FlowOptions;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.Status;
import dev.headway.internal.log.RunLogs;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.settings.RunSettings;
import dev.headway.internal.tracker.Deferrals;
import dev.headway.runtime.LocalCluster;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway run}. */
@Command(
    name = "run",
    header = "Run a flow locally, with no server.",
    description = {
      "",
      "Prints what the jobs print, as they print it. They work in a copy of the project, which is deleted at the end. Ctrl-C kills them.",
      ""
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:The run succeeded.",
      "1:It failed.",
      "2:The project or the command line is wrong, and nothing ran.",
      "130:Ctrl-C ended it."
    },
    footer = {"", "Example:", "  headway run examples/daily-sales -p day=2026-03-02"},
    sortOptions = false,
    sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class RunCommand extends ContextCommand {

  @Mixin ProjectOptions project;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FLOW",
      description = "The flow to run. It can be left out if there is only one.")
  @Nullable String flow;

  @Mixin FlowOptions flowOptions;

  @Option(
      names = "--date",
      paramLabel = "TIME",
      description = "The run's logical time, as in 2026-03-02 or 2026-03-02T04:00. Default: now")
  @Nullable String date;

  @Option(
      names = "--slots",
      paramLabel = "N",
      description = "How many jobs run at once. Default: 10")
  int slots = 10;

  @Option(
      names = "--keep",
      description = "Keep the copy of the project, with whatever the jobs wrote there.")
  boolean keep;

  @Mixin ConnectionOptions connections = new ConnectionOptions();

  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException, InterruptedException {
    RunOptions options = options();
    PrintWriter errors = errors();
    List<ConnectionSettings> given =
        connections.read(project.source, context().service(ProjectReader.class));
    try (LocalCluster cluster =
        new LocalCluster(context().framework(), common.home(), settings())) {
      Clock clock = cluster.clock();
      Occasion occasion =
          Occasion.manual(
              date == null ? clock.millis() : Times.parse("--date", date, clock.getZone()),
              clock.getZone());
      ProjectCatalog.Upload upload = cluster.upload(project.source, keysOf(options));
      upload.report().findings().forEach(errors::println);
      errors.flush();
      ValidationSummary summary = new ValidationSummary(upload.report());
      if (!summary.isRunnable()) {
        throw RefusedException.invalid(summary.sentence());
      }
      LocalRunPlan plan =
          LocalRunPlan.of(upload.report().definition(), flow, options, cluster.jobTypes());
      cluster.prepareRun(upload.project(), given);
      Terminal terminal = Terminal.of(out());
      Status status =
          new RunFollower(
                  cluster.tracker(),
                  context().service(RunLogs.class),
                  plan,
                  terminal,
                  new ApprovalPrompt(
                      context().service(Deferrals.class), context().in(), LocalCluster.USER))
              .run(upload.project(), LocalCluster.USER, occasion);
      if (keep) {
        terminal.line("The run's files are kept under " + cluster.keep());
      }
      return status == Status.SUCCEEDED ? ExitCode.OK : ExitCode.SOFTWARE;
    }
  }

  private static Set<String> keysOf(RunOptions options) {
    Set<String> keys = new HashSet<>(options.parameters().keySet());
    options.nodeProperties().values().forEach(properties -> keys.addAll(properties.keySet()));
    return keys;
  }

  private Map<String, String> settings() {
    if (slots < 1) {
      throw RefusedException.invalid("--slots must be at least 1.");
    }
    return Map.of(RunSettings.SLOTS.key(), Integer.toString(slots));
  }

  private RunOptions options() {
    RunOptions options =
        RunOptions.DEFAULT
            .withParameters(project.parameters)
            .withNodeProperties(flowOptions.nodeProperties())
            .withDisabled(flowOptions.disabled());
    return flowOptions.failureAction().map(options::withFailureAction).orElse(options);
  }
}
