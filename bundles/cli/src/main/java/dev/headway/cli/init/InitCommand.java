package dev.headway.cli.init;

import static java.util.Objects.requireNonNull;

import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.local.SchemaCommand;
import dev.headway.cli.options.CommonOptions;
import dev.headway.core.RefusedException;
import dev.headway.runtime.ProjectSource;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** {@code headway init}. */
@Command(
    name = "init",
    header = "Write a small project that runs at once, or a new job type.",
    description = {
      "",
      "The project has one flow, a headway.yaml, an ignore file and a schema for editors.",
      ""
    },
    footer = {"", "Examples:", "  headway init sales", "  headway init --job-type dbt"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class InitCommand extends ContextCommand {
  @Parameters(paramLabel = "DIR", description = "A folder that is empty or does not exist.")
  Path directory;

  @Option(
      names = "--job-type",
      description =
          "Write a Maven project for a job type instead, with one class, a unit test and a copy of Headway's API.")
  boolean isJobType;

  @Option(
      names = "--name",
      paramLabel = "TYPE",
      description = "The name of the job type. Default: from the name of DIR")
  String name = "";

  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!isJobType && !name.isEmpty()) {
      throw new ParameterException(
          spec.commandLine(), "--name is for a job type. A project is named after DIR.");
    }
    Path target = directory.toAbsolutePath().normalize();
    try {
      out().println(isJobType ? writeJobType(target) : writeProject(target));
    } catch (AccessDeniedException e) {
      throw RefusedException.invalid("You may not write to %s.".formatted(e.getFile()));
    }
    return ExitCode.OK;
  }

  private String writeProject(Path target) throws IOException, InterruptedException {
    requireEmpty(target);
    new ProjectTemplate(
            new ProjectSource(target).projectName(),
            SchemaCommand.schemaOf(context().framework(), common.home()))
        .writeTo(Files.createDirectories(target));
    return "Wrote a project to %s. Its flow is in daily.flow. Try it:%n  %s"
        .formatted(
            directory,
            dev.headway.core.jobtype.Command.of(
                    List.of("headway", "run", directory.toString(), "-p", "day=2026-03-01"),
                    Map.of())
                .display());
  }

  private String writeJobType(Path target) throws IOException {
    if (target.toString().contains("%")) {
      throw RefusedException.invalid(
          "Maven cannot read Headway's jars from a path with % in it. Name another folder.");
    }
    JobTypeName type = name.isEmpty() ? JobTypeName.ofFolder(target) : JobTypeName.of(name);
    String installation =
        requireNonNull(System.getProperty("headway.installation"), "bin/headway must set it");
    requireEmpty(target);
    new JobTypeTemplate(Path.of(installation), type).writeTo(target);
    return "Wrote the job type %s to %s. Run mvn package there, and see its README.md."
        .formatted(type.value(), directory);
  }

  /** A new Git repository counts as empty. */
  private void requireEmpty(Path target) throws IOException {
    if (Files.isDirectory(target)) {
      try (Stream<Path> entries = Files.list(target)) {
        if (entries.anyMatch(entry -> !entry.endsWith(".git"))) {
          throw RefusedException.invalid(
              "%s is not empty. Name a new or an empty folder.".formatted(directory));
        }
      }
    } else if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      throw RefusedException.invalid(
          "%s is a file. Name a new or an empty folder.".formatted(directory));
    }
  }
}
