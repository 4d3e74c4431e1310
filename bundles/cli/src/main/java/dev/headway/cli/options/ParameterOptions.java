package dev.headway.cli.options;

import dev.headway.internal.project.Secret;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The values that a command gives to the runs that it starts. */
public final class ParameterOptions {

  @Option(
      names = {"-p", "--parameter"},
      paramLabel = "key=value",
      parameterConsumer = KeyValueConsumer.class,
      description =
          "A flow parameter. It overrides .properties files and the flow's config, but not a job's own keys.")
  Map<String, String> parameters = new LinkedHashMap<>();

  @Option(
      names = "--secrets-file",
      paramLabel = "FILE",
      description =
          "Lines of NAME=value. Each gives $${secret.NAME}, and the flow's secret parameter NAME.")
  @Nullable Path secretsFile;

  public Map<String, String> parameters() {
    return parameters;
  }

  public Optional<SecretsFile> secretsFile() {
    return Optional.ofNullable(secretsFile).map(SecretsFile::new);
  }

  /** Returns the parameters with the file's secrets among them, as a server takes them. */
  public Map<String, String> withSecrets() throws IOException {
    Map<String, String> all = new LinkedHashMap<>(parameters);
    if (secretsFile != null) {
      new SecretsFile(secretsFile)
          .read()
          .forEach((name, value) -> all.putIfAbsent(Secret.PREFIX + name, value));
    }
    return all;
  }
}
