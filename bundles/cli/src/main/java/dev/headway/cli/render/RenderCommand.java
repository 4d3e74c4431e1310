package dev.headway.cli.render;

import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.local.LocalFlow;
import dev.headway.cli.local.ProjectFlowOptions;
import dev.headway.cli.local.RunInputOptions;
import dev.headway.cli.options.CommonOptions;
import dev.headway.cli.report.TextFormat;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.run.Occasion;
import dev.headway.internal.project.FlowNode;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.tracker.LocalRuns;
import dev.headway.internal.tracker.Resumption;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.JobRendering;
import dev.headway.internal.worker.LocalRunWorker;
import dev.headway.runtime.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code headway render}. */
@Command(
    name = "render",
    header = "Show a job's commands, environment and properties, without running it.",
    description = {
      "",
      "Each property comes with the place where it was set. Secrets are masked, and need not be given.",
      ""
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:The job could start.",
      "2:The project or the command line is wrong, or the job would fail before it starts."
    },
    footer = {"", "Example:", "  headway render sales --job load --date 2026-03-02 --env prod"},
    sortOptions = false,
    sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class RenderCommand extends ContextCommand {

  @Mixin ProjectFlowOptions project;

  @Option(
      names = "--job",
      required = true,
      paramLabel = "JOB",
      description = "The job to show. Name one inside a flow as flow:job.")
  String jobName;

  @Mixin RunInputOptions inputs;

  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException, InterruptedException {
    RunOptions given = inputs.options();
    ProjectReader reader = context().service(ProjectReader.class);
    RunInputOptions.Credentials credentials = inputs.readCredentials(project.source, reader);
    try (LocalCluster cluster = new LocalCluster(context().framework(), common.home(), Map.of())) {
      Clock clock = cluster.clock();
      Occasion occasion =
          inputs
              .occasion(clock.getZone())
              .orElseGet(() -> Occasion.manual(clock.millis(), clock.getZone()));
      LocalFlow local =
          LocalFlow.load(
              cluster, project.source, project.environment.name(), project.flow, given, errors());
      FlowNode job = local.node(jobName);
      if (!job.isJob()) {
        throw RefusedException.invalid(
            "%s is a flow. Name one of its jobs: %s."
                .formatted(
                    jobName,
                    TextFormat.list(
                        local.order().nodesIn(job).stream().map(FlowNode::nestedId).toList())));
      }
      local.requireJobTypes(Set.of(job.nestedId()), cluster.tracker().jobTypes(), "");
      cluster.provide(local.project(), credentials.connections(), credentials.secrets());
      // No process starts, so nothing needs confining, and a job type may read the copy made here.
      cluster
          .service(ProjectCatalog.class)
          .changeRules(local.project(), rules -> rules.withTrust(true));
      RunOptions options =
          RunInputOptions.withSecretParameters(
              given,
              local.flow(),
              parameter ->
                  parameter.isRequired() || credentials.secrets().containsKey(parameter.name()));
      Action.Launch launch =
          cluster
              .service(LocalRuns.class)
              .draftLaunch(
                  new LocalRuns.Request(
                      local.project(), local.flow().id(), options, LocalCluster.USER, occasion),
                  new Resumption(
                      clock.millis(), UUID.randomUUID().toString(), clock.millis(), Map.of()),
                  job.nestedId());
      Placeholders placeholders =
          new Placeholders(
              launch,
              cluster.tracker().jobTypes(),
              local
                  .order()
                  .inputSources(job)
                  .anyMatch(source -> !source.definition().type().equals("noop")));
      Path directory = cluster.folder().resolve("run");
      Path scratch = Files.createDirectory(cluster.folder().resolve("attempt"));
      reader.unpack(local.archive(), directory);
      JobRendering rendering =
          cluster.service(LocalRunWorker.class).render(placeholders.launch(), directory, scratch);
      out()
          .printf(
              "Job %s of flow %s%s, of type %s, for %s.%n",
              TextFormat.printable(job.nestedId()),
              local.flow().id(),
              local.inEnvironment(),
              job.definition().type(),
              Times.format(occasion.logicalTime(), clock.getZone()));
      RenderingText.of(rendering, placeholders.notes(job.nestedId()), clock.getZone())
          .forEach(
              line ->
                  out()
                      .println(
                          TextFormat.printable(
                              line.replace(directory.toString(), "<run>")
                                  .replace(
                                      scratch.resolve(launch.attempt().toString()).toString(),
                                      "<attempt>"))));
      if (rendering.fault() != null) {
        out().flush();
        throw RefusedException.invalid(
            "The job would fail before it starts: "
                + rendering.fault()
                + (placeholders.standsForAnything()
                    ? " A mask or a placeholder stands for a real value here, which may be the cause."
                    : ""));
      }
      return ExitCode.OK;
    } catch (InvalidJobException refusal) {
      throw RefusedException.invalid(
          "The job would fail before it starts: " + refusal.getMessage());
    }
  }
}
