package dev.headway.cli.local;

import dev.headway.cli.options.KeyValueConsumer;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The project that {@code run} and {@code validate} work on. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ProjectOptions {
  @Parameters(
      index = "0",
      paramLabel = "DIR|ZIP",
      description = "The project, with its .job or .flow files.")
  Path source;

  @Option(
      names = {"-p", "--parameter"},
      paramLabel = "key=value",
      parameterConsumer = KeyValueConsumer.class,
      description =
          "A flow parameter. It overrides .properties files and the flow's config, but not a job's own keys.")
  Map<String, String> parameters = new LinkedHashMap<>();
}
