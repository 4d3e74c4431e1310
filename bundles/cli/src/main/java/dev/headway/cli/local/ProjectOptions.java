package dev.headway.cli.local;

import dev.headway.cli.options.EnvironmentOption;
import java.nio.file.Path;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The project that a local command works on. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public class ProjectOptions {

  @Parameters(
      index = "0",
      paramLabel = "DIR|ZIP",
      description = "The project, with its .job or .flow files.")
  public Path source;

  @Mixin public EnvironmentOption environment;
}
