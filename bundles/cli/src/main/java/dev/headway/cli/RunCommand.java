package dev.headway.cli;

import dev.headway.cli.host.Framework;
import dev.headway.cli.host.Roles;
import dev.headway.cli.host.Sandbox;
import dev.headway.cli.options.CommonOptions;
import dev.headway.cli.options.FlowOptions;
import dev.headway.cli.report.Verdict;
import dev.headway.cli.run.RunFollower;
import dev.headway.cli.run.RunPlan;
import dev.headway.cli.run.Terminal;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.core.project.ProjectCatalog;
import dev.headway.core.run.Occasion;
import dev.headway.core.run.RunOptions;
import dev.headway.core.run.Status;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Clock;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code headway run}. */
@Command(
    name = "run",
    header = "Run a flow here and now, with no server.",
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
final class RunCommand implements Callable<Integer> {
  private final Framework framework;

  @Spec CommandSpec spec;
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

  @Mixin CommonOptions common;

  RunCommand(Framework framework) {
    this.framework = framework;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    RunOptions options = options();
    PrintWriter errors = spec.commandLine().getErr();
    try (Sandbox sandbox = new Sandbox(framework, common.home(), settings())) {
      Clock clock = sandbox.clock();
      Occasion occasion =
          Occasion.manual(
              date == null ? clock.millis() : Times.parse("--date", date, clock.getZone()),
              clock.getZone());
      ProjectCatalog.Upload upload = sandbox.upload(project.source, keysOf(options));
      upload.report().findings().forEach(errors::println);
      errors.flush();
      Verdict verdict = new Verdict(upload.report());
      if (!verdict.isRunnable()) {
        throw RefusedException.invalid(verdict.sentence());
      }
      RunPlan plan = RunPlan.of(upload.report().definition(), flow, options, sandbox.jobTypes());
      Terminal terminal = Terminal.of(spec.commandLine().getOut());
      Status status =
          new RunFollower(sandbox.tracker(), plan, terminal)
              .run(upload.project(), Sandbox.USER, occasion);
      if (keep) {
        terminal.line("The run's files are kept under " + sandbox.keep());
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
    return Map.of(Roles.SLOTS, Integer.toString(slots));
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
