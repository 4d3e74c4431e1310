package dev.headway.cli.client;

import static java.util.Objects.requireNonNullElse;

import dev.headway.cli.host.Framework;
import dev.headway.cli.host.ProjectSource;
import dev.headway.core.project.Finding;
import dev.headway.core.project.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway upload}. */
@Command(
    name = "upload",
    header = "Make a directory or a zip a project's latest version.",
    description = {
      "",
      "Creates the project if there is none of its name. With errors or no flows, nothing changes and the exit code is 2.",
      ""
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class UploadCommand extends ClientCommand {
  private final Framework framework;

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

  @Option(names = "--strict", description = "Refuse it for a warning too.")
  boolean isStrict;

  UploadCommand(Framework framework) {
    this.framework = framework;
  }

  @Override
  int run() throws IOException, InterruptedException {
    ProjectSource files = new ProjectSource(source);
    String name = requireNonNullElse(project, files.projectName());
    Path scratch = Files.createTempDirectory("headway-upload-");
    try {
      Path zip = files.archive(framework, scratch);
      String query = Remote.query(Map.of("createAs", name, "strict", isStrict));
      return report(remote().upload(Remote.path("projects", name, "versions") + query, zip));
    } finally {
      PathUtils.deleteDirectory(scratch);
    }
  }

  private int report(Json reply) {
    List<String> lines = new ArrayList<>();
    for (Json finding : reply.list("findings")) {
      lines.add(
          new Finding(
                  Finding.Severity.valueOf(finding.text("severity")),
                  new Location(
                      finding.text("file"),
                      finding.has("line") ? Integer.parseInt(finding.text("line")) : 0),
                  finding.text("message"))
              .toString());
    }
    lines.add(
        reply.has("error")
            ? reply.text("error")
            : "Uploaded version %s of %s. Its flows: %s."
                .formatted(reply.text("version"), reply.text("project"), reply.joined("flows")));
    print(reply, lines);
    return reply.has("error") ? ExitCode.USAGE : ExitCode.OK;
  }
}
