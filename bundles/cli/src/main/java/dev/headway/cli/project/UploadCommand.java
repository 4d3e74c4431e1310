package dev.headway.cli.project;

import static java.util.Objects.requireNonNullElse;

import dev.headway.api.Problem;
import dev.headway.api.project.FindingJson;
import dev.headway.api.project.UploadJson;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import dev.headway.internal.project.ProjectReader;
import dev.headway.runtime.ProjectSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway upload}. */
@Command(
    name = "upload",
    header = "Upload a directory or a zip as a project's new version.",
    description = {
      "",
      "Creates the project if there is none of its name. With errors or no flows, nothing changes and the exit code is 2.",
      ""
    })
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

  @Override
  protected int run() throws IOException, InterruptedException {
    ProjectSource files = new ProjectSource(source);
    String name = requireNonNullElse(project, files.projectName());
    Path scratch = Files.createTempDirectory("headway-upload-");
    try {
      Path zip = files.archive(context().service(ProjectReader.class), scratch, errors()::println);
      errors().flush();
      String query = ApiClient.query(Map.of("createAs", name, "strict", isStrict));
      UploadJson upload =
          client().uploadProject(ApiClient.path("projects", name, "versions") + query, zip);
      return report(
          upload,
          upload.findings(),
          "Uploaded version %s of %s. Its flows: %s."
              .formatted(upload.version(), upload.project(), TableCells.text(upload.flows())));
    } catch (ApiClient.InvalidProjectException refused) {
      Problem problem = refused.problem();
      report(problem, problem.findings().orElse(List.of()), problem.error());
      return ExitCode.USAGE;
    } finally {
      PathUtils.deleteDirectory(scratch);
    }
  }

  private int report(Record reply, List<FindingJson> findings, String outcome) {
    return print(
        reply,
        Stream.concat(
                findings.stream().map(finding -> finding.toFinding().toString()),
                Stream.of(outcome))
            .toList());
  }
}
