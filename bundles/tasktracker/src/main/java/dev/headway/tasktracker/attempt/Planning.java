package dev.headway.tasktracker.attempt;

import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.task.Plan;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.worker.Action;
import dev.headway.tasktracker.confinement.Policy;
import dev.headway.tasktracker.launch.Access;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.FileView;
import dev.headway.tasktracker.launch.Scope;
import dev.headway.tasktracker.plan.Foreach;
import dev.headway.tasktracker.plan.Parcel;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/**
 * Builds the plans that the worker makes itself, without calling the job's type: those of foreach
 * jobs, and those that a client has uploaded.
 */
final class Planning {
  /** The job property that holds the hash of a parcel which a client has uploaded. */
  private static final String SENT = "headway.plan";

  private Planning() {}

  static boolean isNeeded(Action.Launch launch) {
    return launch.assignment() == null
        && Stream.of(SENT, Foreach.LIST, Foreach.GLOB).anyMatch(launch.properties()::containsKey);
  }

  static Plan plan(TaskProperties given, FileView view, Masks masks, WorkerContext workshop)
      throws InvalidJobException, IOException {
    Optional<String> sent = given.resolve(SENT).map(String::strip).filter(hash -> !hash.isEmpty());
    return sent.isPresent()
        ? sentPlan(sent.get(), workshop)
        : Foreach.plan(given::resolve, given.workingDirectory(), view, masks);
  }

  /**
   * Returns the files that the job may read. No job type is called here, so only the server's
   * settings can grant extra access.
   */
  static FileView view(Action.Launch launch, AttemptFiles files, WorkerContext workshop) {
    Access site = Policy.allowedBy(workshop.settings()::text, workshop.settings().home());
    return workshop
        .launcher()
        .view(
            files,
            Optional.of(new Scope(launch.project(), site))
                .filter(any -> workshop.launcher().confines(launch)));
  }

  private static Plan sentPlan(String hash, WorkerContext workshop)
      throws InvalidJobException, IOException {
    if (Hashes.algorithmOf(hash).isEmpty()) {
      throw new InvalidJobException(SENT + " must be the hash of a parcel.");
    }
    AtomicReference<Plan> plan = new AtomicReference<>();
    workshop
        .plans()
        .read(
            hash,
            zip -> {
              try {
                plan.set(Parcel.planIn(zip).withParcel(hash));
              } catch (InvalidJobException e) {
                throw new IOException(e.getMessage(), e);
              }
            });
    return requireNonNull(plan.get());
  }
}
