package dev.headway.cli.init;

import static java.util.Objects.requireNonNull;

import dev.headway.cli.context.ContextCommand;
import dev.headway.core.RefusedException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** {@code headway init}. */
@Command(
    name = "init",
    header = "Write a Maven project for a new job type.",
    description = {
      "",
      "The project has one class, a unit test and a copy of Headway's API, and builds with mvn package.",
      ""
    },
    footer = {"", "Example:", "  headway init --job-type dbt"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class InitCommand extends ContextCommand {
  @Parameters(paramLabel = "DIR", description = "A folder that is empty or does not exist.")
  Path directory;

  @Option(names = "--job-type", description = "Write a job type. This option is required.")
  boolean isJobType;

  @Option(
      names = "--name",
      paramLabel = "TYPE",
      description = "The name of the type. Default: from the name of DIR")
  String name = "";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Override
  public Integer call() throws IOException {
    if (!isJobType) {
      throw new ParameterException(
          spec.commandLine(), "Say what to write. For a job type: headway init --job-type DIR");
    }
    Path target = directory.toAbsolutePath().normalize();
    if (target.toString().contains("%")) {
      throw RefusedException.invalid(
          "Maven cannot read Headway's jars from a path with % in it. Name another folder.");
    }
    JobTypeName type = name.isEmpty() ? JobTypeName.ofFolder(target) : JobTypeName.of(name);
    String installation =
        requireNonNull(System.getProperty("headway.installation"), "bin/headway must set it");
    try {
      requireEmpty(target);
      new JobTypeTemplate(Path.of(installation), type).writeTo(target);
    } catch (AccessDeniedException e) {
      throw RefusedException.invalid("You may not write to %s.".formatted(e.getFile()));
    }
    out()
        .printf(
            "Wrote the job type %s to %s. Run mvn package there, and see its README.md.%n",
            type.value(), directory);
    return 0;
  }

  private void requireEmpty(Path target) throws IOException {
    if (Files.isDirectory(target)) {
      try (Stream<Path> entries = Files.list(target)) {
        if (entries.findAny().isPresent()) {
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
