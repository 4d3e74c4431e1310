package dev.headway.tasktracker.attempt;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.Deferral;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Property;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.secret.SecretKeys;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.DeferredWork;
import dev.headway.internal.worker.JobRendering;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptSpec;
import dev.headway.tasktracker.types.JobTypeLease;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Prepares an attempt in the same way as for a launch, but only to show the result. */
public final class AttemptRendering {

  private AttemptRendering() {}

  public static JobRendering of(
      Action.Launch launch, Path runDirectory, Path scratch, WorkerContext worker)
      throws InvalidJobException, IOException, InterruptedException {
    Action.Launch masked = withoutSecrets(launch);
    AttemptFiles files = new AttemptFiles(scratch, scratch, launch.attempt());
    JobTypeLease type =
        worker.jobTypes().lease(launch.type(), TaskProperties.pinnedVersion(masked, worker));
    try {
      Set<String> verbatimKeys = type.description().verbatimKeys();
      TaskProperties given = new TaskProperties(masked, verbatimKeys, runDirectory, files, worker);
      AttemptPreparation preparation = new AttemptPreparation(masked, type, files, worker, false);
      Optional<AttemptSpec> spec = Optional.empty();
      String fault = null;
      try {
        spec = preparation.buildSpec(given, runDirectory, new CompletableFuture<>());
      } catch (InvalidJobException refusal) {
        fault = String.valueOf(refusal.getMessage());
      }
      Masks masks =
          preparation
              .metadata()
              .masks()
              .and(launch.masks())
              .and(Masks.of(Property.values(masked.properties())));
      return new JobRendering(
          given.workingDirectory(),
          masked(spec.map(AttemptSpec::setUp).orElse(List.of()), masks),
          masked(spec.map(AttemptSpec::commands).orElse(List.of()), masks),
          preparation.deferred().map(work -> masked(work, masks)).orElse(null),
          given.forDisplay(),
          spec.map(AttemptSpec::notes).orElse(preparation.notes()).stream()
              .filter(line -> line.level() == LogLine.Level.WARN)
              .map(line -> masks.apply(line.text()))
              .toList(),
          fault == null ? null : masks.apply(fault));
    } finally {
      type.release().run();
    }
  }

  /**
   * Replaces the secrets before substitution, so that none can appear in a transformed form that
   * masking would miss.
   */
  private static Action.Launch withoutSecrets(Action.Launch launch) {
    Map<String, Property> properties = new HashMap<>(launch.properties());
    properties.replaceAll(
        (key, property) ->
            SecretKeys.isCredential(key)
                    && Masks.hidesWhole(key, property.value())
                    && (launch.verbatimKeys().contains(key) || Property.isLiteral(property.value()))
                ? new Property(Masks.MASK, property.origin())
                : property);
    Map<String, String> secrets = new HashMap<>(launch.secrets());
    secrets.replaceAll((key, value) -> Masks.MASK);
    return launch.with(properties, secrets);
  }

  private static List<Command> masked(List<Command> commands, Masks masks) {
    // The second masking finds a short password by the option that comes before it.
    return commands.stream()
        .map(
            command ->
                Command.of(
                    command.arguments().stream().map(masks::apply).toList(),
                    masks.apply(command.environment())))
        .map(
            command ->
                new Command(
                    command.arguments(), command.environment(), masks.apply(command.display())))
        .toList();
  }

  private static DeferredWork masked(DeferredWork work, Masks masks) {
    Deferral.ConditionMet condition = work.condition();
    Deferral.FlowCall call = work.call();
    if (condition != null) {
      return DeferredWork.of(
          new Deferral.ConditionMet(
              condition.type(), JobOutputs.shown(condition.parameters(), masks)),
          work.timeoutMillis());
    }
    return call == null
        ? work
        : DeferredWork.of(
            new Deferral.FlowCall(
                call.project(),
                call.flow(),
                JobOutputs.shown(call.parameters(), masks),
                call.runsAlongside()),
            work.timeoutMillis());
  }
}
