package dev.headway.cli.client;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway queues}. */
@Command(
    name = "queues",
    header = "List the queues, or add, change or delete one.",
    footer = {
      "",
      "Example:",
      "  headway queues reports --weight 3 --cap 20 --projects sales,finance"
    })
final class QueuesCommand extends ClientCommand {
  private final Map<String, Object> setting = new HashMap<>();

  @Parameters(arity = "0..1", paramLabel = "NAME")
  @Nullable String name;

  @Option(
      names = "--weight",
      paramLabel = "N",
      description = "Its share of the slots, against the other queues'.")
  void setWeight(int value) {
    setting.put("weight", value);
  }

  @Option(
      names = "--cap",
      paramLabel = "N",
      description = "How many of its jobs may run at once; -1 for no limit.")
  void setCap(int value) {
    setting.put(value == -1 ? "isUncapped" : "cap", value == -1 ? (Object) true : (Object) value);
  }

  @Option(
      names = "--users",
      paramLabel = "LIST",
      description = "With --projects: whose runs it takes. Anybody's, if both are empty.")
  void setUsers(String list) {
    setting.put("users", names(list));
  }

  @Option(names = "--projects", paramLabel = "LIST")
  void setProjects(String list) {
    setting.put("projects", names(list));
  }

  @Option(names = "--stop", description = "Take no new runs.")
  void stop(boolean isGiven) {
    setRunning(false);
  }

  @Option(names = "--start", description = "Take them again.")
  void start(boolean isGiven) {
    setRunning(true);
  }

  @Option(names = "--delete")
  boolean deletes;

  private void setRunning(boolean isRunning) {
    if (setting.put("isRunning", isRunning) != null) {
      throw new CommandLine.ParameterException(
          spec.commandLine(), "Give --start or --stop, but not both.");
    }
  }

  private static List<String> names(String list) {
    return Stream.of(list.split(",")).map(String::strip).filter(one -> !one.isEmpty()).toList();
  }

  @Override
  int run() throws IOException, InterruptedException {
    if (name == null && (deletes || !setting.isEmpty())) {
      throw RefusedException.invalid("Name the queue.");
    }
    if (name != null && !deletes && setting.isEmpty()) {
      throw RefusedException.invalid(
          "Say what to change. '--weight 1' adds a plain queue, and 'headway queues' lists them.");
    }
    if (name != null) {
      return print(
          remote().send(deletes ? "DELETE" : "PUT", Remote.path("queues", name), setting),
          (deletes ? "Deleted" : "Set") + " the queue " + name + ".");
    }
    return printTable(
        remote().list("/queues"),
        List.of("NAME", "STATE", "WEIGHT", "CAP", "RUNNING", "WAITING", "USERS", "PROJECTS"),
        queue ->
            List.of(
                queue.text("name"),
                queue.text("isRunning").equals("true") ? "running" : "stopped",
                queue.text("weight"),
                queue.text("cap"),
                queue.text("runningJobs"),
                queue.text("waitingJobs"),
                usersOf(queue),
                queue.joined("projects")));
  }

  /** With both columns empty, it would seem open to anybody. */
  private static String usersOf(Json queue) {
    boolean showsNobody = queue.texts("users").isEmpty() && queue.texts("projects").isEmpty();
    return showsNobody && queue.text("isRestricted").equals("true")
        ? "(others only)"
        : queue.joined("users");
  }
}
