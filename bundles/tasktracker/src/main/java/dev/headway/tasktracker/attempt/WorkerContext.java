package dev.headway.tasktracker.attempt;

import dev.headway.core.Settings;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.io.DiskReserve;
import dev.headway.internal.jobtype.ClusterApplications;
import dev.headway.internal.jobtype.Engines;
import dev.headway.internal.log.LogContext;
import dev.headway.internal.project.PropertyResolver;
import dev.headway.tasktracker.account.JobAccounts;
import dev.headway.tasktracker.files.PlanFolders;
import dev.headway.tasktracker.files.RunDirectories;
import dev.headway.tasktracker.launch.AttemptLimits;
import dev.headway.tasktracker.launch.Launcher;
import dev.headway.tasktracker.plan.AttemptMailbox;
import dev.headway.tasktracker.types.JobTypeRegistry;
import java.io.IOException;
import java.time.Clock;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The services that all the attempts of one worker share. */
public record WorkerContext(
    RunDirectories directories,
    PlanFolders plans,
    AttemptMailbox.ParcelUploader parcelUploader,
    Launcher launcher,
    JobAccounts accounts,
    JobTypeRegistry jobTypes,
    PropertyResolver resolver,
    Engines engines,
    ClusterApplications applications,
    Settings settings,
    AttemptLimits limits,
    DiskReserve reserve,
    Executor threads) {
  public Clock clock() {
    return settings.clock();
  }

  /**
   * Kills the processes that the jobs of a killed run left running. It is used when this worker has
   * no running attempt of the run that would do so.
   */
  public void killInBackground(RunKey run) {
    Logger log = LoggerFactory.getLogger(WorkerContext.class);
    threads.execute(
        () ->
            LogContext.forRun(
                run.id(),
                () -> {
                  try {
                    launcher
                        .killRun(run)
                        .ifPresent(
                            survivors ->
                                log.warn(
                                    "These processes of run {} could not be stopped: {}",
                                    run.id(),
                                    survivors));
                  } catch (IOException e) {
                    log.warn(
                        "The search for the processes of run {} failed: {}",
                        run.id(),
                        e.toString());
                  } catch (InterruptedException e) {
                    // The worker is stopping. The JobTracker sends the action again to the next
                    // worker process.
                    Thread.currentThread().interrupt();
                  }
                }));
  }
}
