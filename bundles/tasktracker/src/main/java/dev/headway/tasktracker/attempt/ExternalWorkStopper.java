package dev.headway.tasktracker.attempt;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.jobtype.ClusterApplications;
import dev.headway.internal.jobtype.ExternalCleanup;
import dev.headway.internal.jobtype.HelperCommands;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.AttemptId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Stops the work that an attempt, or an earlier attempt of its task, left running on a cluster. All
 * its commands share one deadline.
 */
final class ExternalWorkStopper {
  private static final int MAX_EARLIER_ATTEMPTS = 100;

  private final ExternalCleanup cleanup;
  private final HelperCommands commands;
  private final ClusterApplications.Killer killer;
  private final List<String> warnings = new ArrayList<>();

  ExternalWorkStopper(
      ExternalCleanup cleanup,
      HelperCommands commands,
      WorkerContext worker,
      Consumer<String> notes) {
    this.cleanup = cleanup;
    this.commands = commands;
    this.killer = worker.applications().newKiller(cleanup, commands, worker.settings(), notes);
  }

  /** Runs the job type's kill commands, for an attempt whose processes were killed or lost. */
  void runOnKill() throws InterruptedException {
    for (Command command : cleanup.onKill()) {
      Map<String, String> variables = new HashMap<>(cleanup.environment());
      variables.putAll(command.environment());
      commands
          .run(command.arguments(), variables)
          .failure()
          .ifPresent(
              why ->
                  warnings.add("'%s' could not clean up: %s.".formatted(command.display(), why)));
    }
  }

  void stopApplications(Collection<String> live) throws InterruptedException {
    killer.kill(live);
  }

  /**
   * Stops the applications of the earlier attempts before a retry starts. Their own worker may be
   * gone, or may have been unable to reach the cluster.
   */
  void stopPredecessors(Action.Launch launch, List<Command> ownCommands)
      throws InvalidJobException, InterruptedException {
    AttemptId retry = launch.attempt();
    Stream<AttemptId> inEarlierRuns =
        listed(launch, AttemptDetails.LEFTOVER_ATTEMPTS)
            .flatMap(id -> AttemptId.parse(id).stream());
    Stream<AttemptId> inThisRun =
        IntStream.range(Math.max(0, retry.number() - MAX_EARLIER_ATTEMPTS), retry.number())
            .mapToObj(number -> new AttemptId(retry.task(), number));
    killer.killEarlier(
        Stream.concat(inEarlierRuns, inThisRun).toList(),
        listed(launch, AttemptDetails.LEFTOVER_APPLICATIONS).toList(),
        ownCommands);
  }

  private static Stream<String> listed(Action.Launch launch, String key) {
    return Stream.ofNullable(launch.properties().get(key))
        .flatMap(list -> Stream.of(list.value().split(",")));
  }

  /** Returns one sentence for each piece of work that may still be running. */
  List<String> warnings() {
    return Stream.concat(warnings.stream(), killer.warnings().stream()).toList();
  }

  /** Returns the applications that are now known to have ended. */
  Set<String> ended() {
    return killer.ended();
  }
}
