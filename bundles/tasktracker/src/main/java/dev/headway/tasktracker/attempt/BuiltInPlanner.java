package dev.headway.tasktracker.attempt;

import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.task.Plan;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.worker.Action;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.ConfinementScope;
import dev.headway.tasktracker.launch.FileAccess;
import dev.headway.tasktracker.launch.FileView;
import dev.headway.tasktracker.plan.ForeachPlanner;
import dev.headway.tasktracker.plan.Parcel;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/**
 * Builds the plans that the worker makes itself, without calling the job's type: those of foreach
 * jobs, and those that a client has uploaded.
 */
final class BuiltInPlanner {
  /** The job property that holds the hash of a parcel which a client has uploaded. */
  private static final String UPLOADED_PLAN_KEY = "headway.plan";

  private BuiltInPlanner() {}

  static boolean isNeeded(Action.Launch launch) {
    return launch.assignment() == null
        && Stream.of(UPLOADED_PLAN_KEY, ForeachPlanner.LIST, ForeachPlanner.GLOB)
            .anyMatch(launch.properties()::containsKey);
  }

  static Plan plan(TaskProperties given, FileView view, Masks masks, WorkerContext worker)
      throws InvalidJobException, IOException {
    Optional<String> sent =
        given.resolve(UPLOADED_PLAN_KEY).map(String::strip).filter(hash -> !hash.isEmpty());
    return sent.isPresent()
        ? uploadedPlan(sent.get(), worker)
        : ForeachPlanner.plan(given::resolve, given.workingDirectory(), view, masks);
  }

  /**
   * Returns the files that the job may read. No job type is called here, so only the server's
   * settings can grant extra access.
   */
  static FileView view(Action.Launch launch, AttemptFiles files, WorkerContext worker) {
    FileAccess site = worker.siteAccess(worker.settings()::text, List.of());
    return worker
        .launcher()
        .view(
            files,
            Optional.of(new ConfinementScope(launch.project(), site))
                .filter(any -> worker.launcher().confines(launch)));
  }

  private static Plan uploadedPlan(String hash, WorkerContext worker)
      throws InvalidJobException, IOException {
    if (Hashes.algorithmOf(hash).isEmpty()) {
      throw new InvalidJobException(UPLOADED_PLAN_KEY + " must be the hash of a parcel.");
    }
    AtomicReference<Plan> plan = new AtomicReference<>();
    worker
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
