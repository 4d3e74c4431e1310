package dev.headway.cli.project;

import static java.util.Objects.requireNonNullElse;

import dev.headway.api.Problem;
import dev.headway.api.project.FindingJson;
import dev.headway.api.project.UploadJson;
import dev.headway.api.project.UploadPlan;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.options.EnvironmentOption;
import dev.headway.internal.project.ProjectReader;
import dev.headway.runtime.ProjectSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway upload}. */
@Command(
    name = "upload",
    header = "Upload a directory or a zip as a project's new version.",
    description = {
      "",
      "Creates the project if there is none of its name. With errors or no flows, nothing changes and the exit code is 2. A directory's Git commit is recorded with the version.",
      ""
    },
    footer = {"", "Example:", "  headway upload sales --env prod --if-changed"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class UploadCommand extends ClientCommand {

  @Parameters(
      index = "0",
      paramLabel = "DIR|ZIP",
      description = "The project, with its .job or .flow files.")
  Path source;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "PROJECT",
      description = "Default: the name of the directory or the zip")
  @Nullable String project;

  @Option(
      names = "--strict",
      description = "Refuse the upload if there are warnings, as well as for errors.")
  boolean isStrict;

  @Mixin EnvironmentOption environment;

  @Option(
      names = "--if-changed",
      description = "Make no version if the files and the environment are those of the latest one.")
  boolean isIfChanged;

  @Option(
      names = "--dry-run",
      description = "Show which flows, schedules and files would change, and store nothing.")
  boolean isDryRun;

  @Override
  protected int run() throws IOException, InterruptedException {
    ProjectSource files = new ProjectSource(source);
    String name = requireNonNullElse(project, files.projectName());
    Path scratch = Files.createTempDirectory("headway-upload-");
    try {
      Path zip = files.archive(context().service(ProjectReader.class), scratch, errors()::println);
      String versions = ApiClient.path("projects", name, "versions");
      String query = query(name);
      errors().flush();
      if (isDryRun) {
        UploadPlan plan = client().sendProject(versions + "/plan" + query, zip, UploadPlan.class);
        return report(plan, plan.findings(), UploadText.of(name, plan));
      }
      UploadJson upload = client().sendProject(versions + query, zip, UploadJson.class);
      return report(upload, upload.findings(), List.of(UploadText.of(upload)));
    } catch (ApiClient.InvalidProjectException refused) {
      Problem problem = refused.problem();
      report(problem, problem.findings().orElse(List.of()), List.of(problem.error()));
      return ExitCode.USAGE;
    } finally {
      PathUtils.deleteDirectory(scratch);
    }
  }

  private String query(String name) throws IOException, InterruptedException {
    Map<String, Object> query =
        new HashMap<>(Map.of("createAs", name, "strict", isStrict, "ifChanged", isIfChanged));
    environment.name().ifPresent(named -> query.put("environment", named));
    GitCommit.of(source, errors()::println)
        .ifPresent(
            commit -> query.putAll(Map.of("commit", commit.id(), "isClean", commit.isClean())));
    return ApiClient.query(query);
  }

  private int report(Record reply, List<FindingJson> findings, List<String> outcome) {
    return print(
        reply,
        Stream.concat(
                findings.stream().map(finding -> finding.toFinding().toString()), outcome.stream())
            .toList());
  }
}
