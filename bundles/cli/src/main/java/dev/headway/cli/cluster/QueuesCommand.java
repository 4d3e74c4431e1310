package dev.headway.cli.cluster;

import dev.headway.api.cluster.QueueJson;
import dev.headway.api.cluster.QueueSetting;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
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
public final class QueuesCommand extends ClientCommand {

  @Parameters(arity = "0..1", paramLabel = "NAME")
  @Nullable String name;

  @Option(
      names = "--weight",
      paramLabel = "N",
      description = "The queue's share of the slots, relative to the other queues.")
  @Nullable Integer weight;

  @Option(
      names = "--cap",
      paramLabel = "N",
      description = "How many of its jobs may run at once; -1 for no limit.")
  @Nullable Integer cap;

  @Option(
      names = "--users",
      paramLabel = "LIST",
      description =
          "The users whose runs the queue accepts. If --users and --projects are both empty, it accepts all runs.")
  @Nullable String users;

  @Option(names = "--projects", paramLabel = "LIST")
  @Nullable String projects;

  @Option(names = "--stop", description = "Take no new runs.")
  boolean stops;

  @Option(names = "--start", description = "Take new runs again.")
  boolean starts;

  @Option(names = "--delete")
  boolean deletes;

  private static List<String> names(String list) {
    return Stream.of(list.split(",")).map(String::strip).filter(one -> !one.isEmpty()).toList();
  }

  @Override
  protected int run() throws IOException, InterruptedException {
    if (starts && stops) {
      throw new CommandLine.ParameterException(
          spec.commandLine(), "Give --start or --stop, but not both.");
    }
    boolean hasChange =
        starts || stops || Stream.of(weight, cap, users, projects).anyMatch(Objects::nonNull);
    if (name == null) {
      if (deletes || hasChange) {
        throw RefusedException.invalid("Name the queue.");
      }
      return printTable(
          client().list("/queues", QueueJson.class),
          List.of("NAME", "STATE", "WEIGHT", "CAP", "RUNNING", "WAITING", "USERS", "PROJECTS"),
          queue ->
              TableCells.row(
                  queue.name(),
                  queue.isRunning() ? "running" : "stopped",
                  queue.weight(),
                  queue.cap(),
                  queue.runningJobs(),
                  queue.waitingJobs(),
                  usersOf(queue),
                  queue.projects()));
    }
    if (!deletes && !hasChange) {
      throw RefusedException.invalid(
          "Say what to change. '--weight 1' adds a plain queue, and 'headway queues' lists them.");
    }
    client().send(deletes ? "DELETE" : "PUT", ApiClient.path("queues", name), setting());
    return print((deletes ? "Deleted" : "Set") + " the queue " + name + ".");
  }

  private QueueSetting setting() {
    Optional<Integer> limit = Optional.ofNullable(cap);
    return new QueueSetting(
        Optional.ofNullable(weight),
        limit.filter(jobs -> jobs != -1),
        limit.filter(jobs -> jobs == -1).map(any -> true),
        Optional.of(starts).filter(any -> starts || stops),
        Optional.ofNullable(users).map(QueuesCommand::names),
        Optional.ofNullable(projects).map(QueuesCommand::names));
  }

  /**
   * A restricted queue whose members are all hidden from the caller would otherwise look open to
   * everybody.
   */
  private static String usersOf(QueueJson queue) {
    return queue.isRestricted() && queue.users().isEmpty() && queue.projects().isEmpty()
        ? "(others only)"
        : TableCells.text(queue.users());
  }
}
