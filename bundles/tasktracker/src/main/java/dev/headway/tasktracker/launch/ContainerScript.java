package dev.headway.tasktracker.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.log.LogLine;
import dev.headway.tasktracker.os.ShellCommands;
import dev.headway.tasktracker.os.ShellWords;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The script that runs an attempt's commands inside a container. It holds their arguments and
 * variables, so that these reach neither the container engine's command line nor its record of the
 * container.
 *
 * @param properties where the container has the job's properties
 * @param writable a folder in the container that only this attempt uses
 */
public record ContainerScript(
    AttemptSpec spec, ContainerRequest request, Path properties, Path writable) {

  /** Returns the path in the container at which the job writes its outputs. */
  public Path outputs() {
    return writable.resolve("outputs.json");
  }

  /**
   * Returns the text of the script.
   *
   * @param exportOutputs a shell command that passes the outputs to the worker. It runs after the
   *     job has succeeded, if there are any
   */
  public String text(String exportOutputs) throws InvalidJobException, IOException {
    StringBuilder text = new StringBuilder();
    text.append("headway_memory=")
        .append(request.memory() > 0 ? Settings.formatSize(request.memory()) : "")
        .append('\n');
    try (InputStream functions =
        requireNonNull(ContainerScript.class.getResourceAsStream("container.sh"))) {
      text.append(new String(functions.readAllBytes(), UTF_8));
    }
    String outputs = ShellWords.quoted(outputs().toString());
    text.append(": >").append(outputs).append('\n');
    spec.notes().forEach(note -> addNote(text, note));
    for (Command command : spec.commands()) {
      Map<String, String> environment = new LinkedHashMap<>(command.environment());
      environment.put("JOB_PROP_FILE", properties.toString());
      environment.put("JOB_OUTPUT_PROP_FILE", outputs().toString());
      environment.replace("KRB5CCNAME", writable.resolve("krb5").toString());
      addNote(text, new LogLine(LogLine.Level.DEBUG, "Command: " + command.display()));
      text.append("(")
          .append(ShellCommands.singleCommand(command.arguments(), spec.directory(), environment))
          .append(") &\nheadway_wait ")
          .append(ShellWords.quoted(command.arguments().get(0)))
          .append('\n');
    }
    return text + "headway_finish\nif [ -s " + outputs + " ]; then " + exportOutputs + "; fi\n";
  }

  private static void addNote(StringBuilder text, LogLine note) {
    note.text()
        .replace('\0', ' ')
        .lines()
        .forEach(
            line ->
                text.append("headway_note ")
                    .append(ShellWords.quoted(note.level() + " " + line))
                    .append('\n'));
  }
}
