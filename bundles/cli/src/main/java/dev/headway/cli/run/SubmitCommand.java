package dev.headway.cli.run;

import dev.headway.api.json.Json;
import dev.headway.api.project.FlowEntry;
import dev.headway.api.run.OptionsJson;
import dev.headway.api.run.Submission;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.options.FlowOptions;
import dev.headway.cli.options.ParameterOptions;
import dev.headway.cli.report.TextFormat;
import dev.headway.core.RefusedException;
import dev.headway.internal.run.RunOptions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway submit}. */
@Command(
    name = "submit",
    header = "Start a run on the server.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:The run was accepted; with --wait, it succeeded.",
      "1:With --wait, it did not succeed.",
      "2:The command line is wrong, or names something that does not exist.",
      "3:The server refused, or could not be reached."
    },
    footer = {"", "Example:", "  headway submit daily-sales -p day=2026-03-02 --wait"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class SubmitCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "PROJECT")
  String project;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FLOW",
      description = "It can be left out if there is only one.")
  @Nullable String flow;

  @Mixin ParameterOptions parameters;

  @Mixin FlowOptions options;

  @Option(
      names = "--concurrency",
      paramLabel = "OPTION",
      description =
          "If the flow is already running: skip, ignore, pipeline or queue. Default: skip")
  String concurrency = "skip";

  @Option(names = "--pipeline-level", paramLabel = "N", description = "From 1 to 3. Default: 1")
  int level = 1;

  @Option(
      names = "--date",
      paramLabel = "TIME",
      description = "The run's logical time. A date means that day's first tick. Default: now")
  @Nullable String date;

  @Option(names = "--wait", description = RunWaiter.HELP)
  boolean waits;

  @Override
  protected int run() throws IOException, InterruptedException {
    OptionsJson body =
        new OptionsJson(
            Optional.of(parameters.withSecrets()),
            Optional.of(options.nodeProperties()),
            Optional.of(options.disabled()),
            options.failureAction(),
            Optional.empty(),
            Optional.of(Json.readValue("concurrency", concurrency, RunOptions.Concurrency.class)),
            Optional.of(level),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.ofNullable(date));
    Submission run =
        client()
            .send(
                "POST",
                ApiClient.path(
                    "projects", project, "flows", flow != null ? flow : onlyFlow(), "runs"),
                body,
                Submission.class);
    run.warnings().forEach(warning -> errors().println("Warning: " + warning));
    errors().flush();
    if (!waits || !json) {
      print(run, "Submitted run " + run.id() + ".");
    }
    return waits ? new RunWaiter(this).await(run.id()) : ExitCode.OK;
  }

  private String onlyFlow() throws IOException, InterruptedException {
    List<String> flows =
        client().list(ApiClient.path("projects", project, "flows"), FlowEntry.class).stream()
            .map(FlowEntry::name)
            .toList();
    if (flows.size() != 1) {
      throw RefusedException.invalid(
          flows.isEmpty()
              ? "Project %s has no flows.".formatted(project)
              : "Name one of the project's flows: %s.".formatted(TextFormat.list(flows)));
    }
    return flows.get(0);
  }
}
