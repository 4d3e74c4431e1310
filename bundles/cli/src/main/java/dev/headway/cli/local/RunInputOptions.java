package dev.headway.cli.local;

import dev.headway.cli.options.FlowOptions;
import dev.headway.cli.options.ParameterOptions;
import dev.headway.cli.options.SecretsFile;
import dev.headway.core.RefusedException;
import dev.headway.core.Times;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.ParameterDefinition;
import dev.headway.core.run.Occasion;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.project.Secret;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.secret.SecretParameters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code run} and {@code render} give to a flow. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class RunInputOptions {

  @Mixin ParameterOptions parameters;

  @Option(
      names = "--date",
      paramLabel = "TIME",
      description = "The run's logical time, as in 2026-03-02 or 2026-03-02T04:00. Default: now")
  @Nullable String date;

  @Mixin FlowOptions flowOptions;

  @Mixin ConnectionOptions connections = new ConnectionOptions();

  /** The secrets and the connections that a command's files give. */
  public record Credentials(Map<String, String> secrets, List<ConnectionSettings> connections) {

    /** Refuses a secret that was meant for a parameter, which would otherwise get its default. */
    void refuseMiscased(FlowDefinition flow, RunOptions options) {
      for (String name : SecretParameters.namesIn(flow)) {
        secrets.keySet().stream()
            .filter(key -> key.equalsIgnoreCase(name) && !options.parameters().containsKey(name))
            .findFirst()
            .ifPresent(
                key -> {
                  throw RefusedException.invalid(SecretParameters.describeMiscased(key, name));
                });
      }
    }

    @Override
    public String toString() {
      return "Credentials" + secrets.keySet();
    }
  }

  public RunOptions options() {
    RunOptions options =
        RunOptions.DEFAULT
            .withParameters(parameters.parameters())
            .withNodeProperties(flowOptions.nodeProperties())
            .withDisabled(flowOptions.disabled());
    return flowOptions.failureAction().map(options::withFailureAction).orElse(options);
  }

  /** Returns the occasion that {@code --date} names, if it is given. */
  public Optional<Occasion> occasion(ZoneId zone) {
    return Optional.ofNullable(date)
        .map(text -> Occasion.manual(Times.parse("--date", text, zone), zone));
  }

  boolean hasSecretsFile() {
    return parameters.secretsFile().isPresent();
  }

  public Credentials readCredentials(Path source, ProjectReader reader) throws IOException {
    Optional<SecretsFile> file = parameters.secretsFile();
    if (file.isPresent()) {
      refuseIfInProject(file.get().path(), source, reader);
    }
    return new Credentials(
        file.isPresent() ? file.get().read() : Map.of(), connections.read(source, reader));
  }

  /** This comes before the project is read, because a finding could quote the file. */
  private static void refuseIfInProject(Path file, Path source, ProjectReader reader)
      throws IOException {
    if (Files.isRegularFile(file) && Files.isDirectory(source) && reader.wouldPack(source, file)) {
      throw RefusedException.invalid(
          "%s is inside the project, so an upload would take it along. Name it secrets.env, list it in .headwayignore, or move it out."
              .formatted(file));
    }
  }

  /** Returns the options with each secret parameter that is not given taken from the secrets. */
  public static RunOptions withSecretParameters(
      RunOptions options, FlowDefinition flow, Predicate<ParameterDefinition> hasSecret) {
    Map<String, String> parameters = new HashMap<>(options.parameters());
    flow.declarations().values().stream()
        .filter(
            parameter ->
                parameter.type() == ParameterDefinition.Type.SECRET && hasSecret.test(parameter))
        .forEach(
            parameter ->
                parameters.putIfAbsent(
                    parameter.name(), "${" + Secret.PREFIX + parameter.name() + "}"));
    return options.withParameters(parameters);
  }
}
