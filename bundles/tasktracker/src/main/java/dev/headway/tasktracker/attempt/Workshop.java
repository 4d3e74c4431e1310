package dev.headway.tasktracker.attempt;

import dev.headway.core.DiskReserve;
import dev.headway.core.Settings;
import dev.headway.core.jobtype.Engines;
import dev.headway.core.project.PropertyResolver;
import dev.headway.core.worker.RunKey;
import dev.headway.tasktracker.account.Accounts;
import dev.headway.tasktracker.files.PlanFolders;
import dev.headway.tasktracker.files.RunDirectories;
import dev.headway.tasktracker.launch.Launcher;
import dev.headway.tasktracker.launch.Limits;
import dev.headway.tasktracker.launch.Marks;
import dev.headway.tasktracker.plan.Mailbox;
import dev.headway.tasktracker.types.JobTypes;
import java.io.IOException;
import java.time.Clock;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What all the attempts of one worker share. */
public record Workshop(
    Marks marks,
    RunDirectories directories,
    PlanFolders plans,
    Mailbox.Courier courier,
    Launcher launcher,
    Accounts accounts,
    JobTypes jobTypes,
    PropertyResolver resolver,
    Engines engines,
    Settings settings,
    Limits limits,
    DiskReserve reserve,
    Executor threads) {
  public Clock clock() {
    return settings.clock();
  }

  /** Ends what the jobs of a killed run left running, where no attempt was there to do so. */
  public void killInBackground(RunKey run) {
    Logger log = LoggerFactory.getLogger(Workshop.class);
    threads.execute(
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
            log.warn("The processes of run {} could not be looked for: {}", run.id(), e.toString());
          } catch (InterruptedException e) {
            // The next worker is told again.
            Thread.currentThread().interrupt();
          }
        });
  }
}
