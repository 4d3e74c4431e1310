package dev.headway.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.TaskContext;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Runs the commands of one attempt with the directory and the variables that a worker gives. */
final class CommandRunner {
  private static final Gson JSON = new GsonBuilder().setStrictness(Strictness.STRICT).create();

  private final TaskContext task;
  private final Map<String, String> inherited;
  private final Path log;
  private final Path properties;
  private final Path outputs;

  CommandRunner(TaskContext task, Map<String, String> inherited, Path folder) {
    this.task = task;
    this.inherited = inherited;
    this.log = folder.resolve("log");
    this.properties = folder.resolve("job.properties");
    this.outputs = folder.resolve("outputs.json");
  }

  AttemptResult run(List<Command> commands) throws IOException, InterruptedException {
    Properties values = new Properties();
    values.putAll(task.properties());
    try (OutputStream out = Files.newOutputStream(properties)) {
      values.store(out, null);
    }
    Files.createFile(log);
    Files.createFile(outputs);
    int exitCode = 0;
    for (int index = 0; index < commands.size() && exitCode == 0; index++) {
      exitCode = run(commands.get(index));
    }
    return new AttemptResult(
        exitCode,
        new String(Files.readAllBytes(log), UTF_8).lines().toList(),
        exitCode == 0 ? readOutputs() : Map.of());
  }

  private int run(Command command) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command.arguments())
            .directory(task.workingDirectory().toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    Map<String, String> environment = builder.environment();
    environment.keySet().retainAll(List.of("PATH", "LANG", "LC_ALL"));
    environment.putAll(inherited);
    environment.putAll(task.propertiesUnder("env."));
    environment.putAll(command.environment());
    environment.put("JOB_NAME", task.jobName());
    environment.put("JOB_PROP_FILE", properties.toString());
    environment.put("JOB_OUTPUT_PROP_FILE", outputs.toString());
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      return process.waitFor();
    } finally {
      if (process.isAlive()) {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }

  private Map<String, String> readOutputs() throws IOException {
    String text = Files.readString(outputs);
    Map<String, String> values = new HashMap<>();
    if (text.isBlank()) {
      return values;
    }
    try {
      for (Map.Entry<String, JsonElement> member :
          JSON.fromJson(text, JsonObject.class).entrySet()) {
        JsonElement value = member.getValue();
        if (!value.isJsonNull()) {
          values.put(
              member.getKey(), value.isJsonPrimitive() ? value.getAsString() : value.toString());
        }
      }
    } catch (JsonParseException e) {
      throw new IOException(
          "JOB_OUTPUT_PROP_FILE is not one JSON object, so a worker would fail the job: " + text,
          e);
    }
    return values;
  }
}
