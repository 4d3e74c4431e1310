package dev.headway.containers;

import dev.headway.core.Settings;
import dev.headway.internal.io.Programs;
import dev.headway.internal.settings.ContainerSettings;
import dev.headway.tasktracker.os.ShellWords;
import dev.headway.tasktracker.os.SystemCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The command line of Podman or Docker, which is the one interface that both have without a
 * service.
 */
final class ContainerEngine {
  private static final Duration CALL_TIMEOUT = Duration.ofMinutes(1);
  private static final int REMOVAL_TRIES = 5;
  private static final long REMOVAL_PAUSE_MILLIS = 200;

  private final Optional<String> configured;
  private EngineInfo.@Nullable Abilities abilities;

  ContainerEngine(Settings settings) {
    this.configured = ContainerSettings.ENGINE.from(settings);
  }

  /** Returns the engine's command line with these arguments. */
  List<String> command(List<String> arguments) throws IOException {
    List<String> words =
        new ArrayList<>(
            configured
                .map(text -> List.of(text.split("\\s+")))
                .orElse(List.of(Programs.find("podman").orElse("docker"))));
    String program = words.get(0);
    words.set(
        0,
        (program.startsWith("/")
                ? Optional.of(program).filter(any -> Files.isExecutable(Path.of(program)))
                : Programs.find(program))
            .orElseThrow(
                () ->
                    new IOException(
                        configured.isPresent()
                            ? "it has no program %s, which the setting %s names."
                                .formatted(program, ContainerSettings.ENGINE)
                            : "it has neither podman nor docker, which headway.image needs.")));
    words.addAll(arguments);
    return words;
  }

  synchronized EngineInfo.Abilities abilities() throws IOException, InterruptedException {
    if (abilities == null) {
      String output = output(List.of("info", "--format", "{{json .}}"));
      EngineInfo info =
          EngineInfo.parse(output)
              .orElseThrow(() -> failure("It describes itself as neither Podman nor Docker does."));
      // Docker reports a daemon that it cannot reach in the description, and some releases then
      // exit with 0.
      Optional<String> error = info.error();
      if (error.isPresent()) {
        throw failure(error.get());
      }
      abilities = info.abilities();
    }
    return abilities;
  }

  boolean hasImage(String image) throws IOException, InterruptedException {
    return SystemCommand.run(
            command(List.of("image", "inspect", "--format", "{{.Id}}", image)), CALL_TIMEOUT)
        .succeeded();
  }

  /**
   * Stops and removes the containers that have a label. Returns a description of those that may
   * still exist.
   */
  Optional<String> remove(String label, Duration grace) throws InterruptedException {
    try {
      List<String> found = find(label);
      for (int tries = 0; !found.isEmpty() && tries < REMOVAL_TRIES; tries++) {
        // Either command fails for a container that the engine is already removing.
        runOn(
            found,
            grace.plus(CALL_TIMEOUT),
            "stop",
            "-t",
            String.valueOf(grace.plusMillis(999).toSeconds()));
        runOn(found, CALL_TIMEOUT, "rm", "--force", "--volumes");
        Thread.sleep(tries * REMOVAL_PAUSE_MILLIS);
        found = find(label);
      }
      return found.stream()
          .map(id -> "the container " + id)
          .reduce((one, other) -> one + ", " + other);
    } catch (IOException e) {
      return Optional.of(
          "any container with the label %s, because %s"
              .formatted(label, String.valueOf(e.getMessage()).replaceFirst("\\.$", "")));
    }
  }

  /** Returns a shell command that kills and removes the containers that have a label. */
  String removalCommand(String label) throws IOException {
    return "for id in $(%1$s ps --all --quiet --filter %2$s); do %1$s kill $id; %1$s rm --force --volumes $id; done"
        .formatted(
            command(List.of()).stream().map(ShellWords::quoted).collect(Collectors.joining(" ")),
            ShellWords.quoted("label=" + label));
  }

  private void runOn(List<String> containers, Duration limit, String... arguments)
      throws IOException, InterruptedException {
    SystemCommand.run(
        command(Stream.concat(Stream.of(arguments), containers.stream()).toList()), limit);
  }

  private List<String> find(String label) throws IOException, InterruptedException {
    // The other lines are the engine's warnings.
    return output(List.of("ps", "--all", "--quiet", "--filter", "label=" + label))
        .lines()
        .filter(line -> line.matches("[0-9a-f]{12,64}"))
        .toList();
  }

  private String output(List<String> arguments) throws IOException, InterruptedException {
    SystemCommand result = SystemCommand.run(command(arguments), CALL_TIMEOUT);
    if (!result.succeeded()) {
      throw failure(
          result
              .output()
              .lines()
              .filter(line -> !line.startsWith("{"))
              .reduce((earlier, later) -> later)
              .orElse("It gave no answer."));
    }
    return result.output();
  }

  private static IOException failure(String message) {
    return new IOException("its container engine does not work. " + message);
  }
}
