package dev.headway.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.log.LogLine;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptSpec;
import dev.headway.tasktracker.launch.ContainerRequest;
import dev.headway.tasktracker.launch.ContainerScript;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The files in an attempt's Secret. */
final class PodSecret {
  static final String SCRIPT = "run.sh";
  static final String FETCH_SCRIPT = "fetch.sh";
  static final String TOKEN = "token";
  private static final String PROPERTIES = "job.properties";

  /** The limit of Kubernetes. */
  private static final int MAX_BYTES = 1 << 20;

  private static final SecureRandom RANDOM = new SecureRandom();

  private PodSecret() {}

  static Map<String, String> files(
      AttemptSpec spec, ContainerRequest request, AttemptFiles attempt, String pod)
      throws InvalidJobException, IOException {
    List<LogLine> notes =
        Stream.concat(
                Stream.of(new LogLine(LogLine.Level.DEBUG, "Pod: " + pod)), spec.notes().stream())
            .toList();
    ContainerScript script =
        new ContainerScript(
            new AttemptSpec(
                spec.metadata(),
                notes,
                List.of(),
                spec.commands().stream()
                    .map(command -> request.image() == null ? withJavaOfImage(command) : command)
                    .toList(),
                spec.directory(),
                spec.runDirectory(),
                spec.libraries(),
                spec.cache()),
            request,
            PodDefinition.SECRET_FOLDER.resolve(PROPERTIES),
            PodDefinition.WORK_FOLDER);
    // A termination message holds only 4 KB, so the outputs follow the log. The message says that
    // they must be there.
    String export =
        "printf %s >%s && echo %s && cat %s && echo && echo %3$s"
            .formatted(
                PodDefinition.HAS_OUTPUTS,
                PodDefinition.TERMINATION_MESSAGE,
                LogCopy.outputsMarker(attempt.id()),
                script.outputs());
    byte[] token = new byte[32];
    RANDOM.nextBytes(token);
    Map<String, String> files;
    try (InputStream fetch = requireNonNull(PodSecret.class.getResourceAsStream(FETCH_SCRIPT))) {
      files =
          Map.of(
              SCRIPT,
              script.text(export),
              PROPERTIES,
              Files.readString(attempt.properties()),
              FETCH_SCRIPT,
              new String(fetch.readAllBytes(), UTF_8),
              TOKEN,
              HexFormat.of().formatHex(token));
    }
    if (files.values().stream().mapToLong(text -> text.getBytes(UTF_8).length).sum() > MAX_BYTES) {
      throw new InvalidJobException(
          "Its commands and properties, with the outputs of earlier jobs, exceed the 1 MB that a Pod can be given. Pass large values in files.");
    }
    return files;
  }

  /** A job type names the worker's own Java, which an image has elsewhere. */
  private static Command withJavaOfImage(Command command) {
    List<String> arguments = new ArrayList<>(command.arguments());
    if (arguments.get(0).equals(Path.of(System.getProperty("java.home"), "bin/java").toString())) {
      arguments.set(0, "java");
    }
    return new Command(arguments, command.environment(), command.display());
  }
}
