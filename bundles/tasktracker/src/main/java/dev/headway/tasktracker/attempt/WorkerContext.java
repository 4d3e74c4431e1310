package dev.headway.tasktracker.attempt;

import dev.headway.core.Settings;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.io.DiskReserve;
import dev.headway.internal.jobtype.ClusterApplications;
import dev.headway.internal.jobtype.Engines;
import dev.headway.internal.jobtype.TokenIssuer;
import dev.headway.internal.log.LogContext;
import dev.headway.internal.project.PropertyResolver;
import dev.headway.internal.s3.ObjectStore;
import dev.headway.tasktracker.account.JobAccounts;
import dev.headway.tasktracker.confinement.ConfinementPolicy;
import dev.headway.tasktracker.files.ClassArchives;
import dev.headway.tasktracker.files.JobCaches;
import dev.headway.tasktracker.files.PlanFolders;
import dev.headway.tasktracker.files.RunDirectories;
import dev.headway.tasktracker.files.SpareCopies;
import dev.headway.tasktracker.launch.AttemptLimits;
import dev.headway.tasktracker.launch.FileAccess;
import dev.headway.tasktracker.launch.Launcher;
import dev.headway.tasktracker.plan.AttemptMailbox;
import dev.headway.tasktracker.process.WarmProcesses;
import dev.headway.tasktracker.types.JobTypeRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The services that all the attempts of one worker share. */
public record WorkerContext(
    RunDirectories directories,
    SpareCopies spares,
    JobCaches caches,
    PlanFolders plans,
    AttemptMailbox.ParcelUploader parcelUploader,
    Launcher launcher,
    WarmProcesses warm,
    JobAccounts accounts,
    JobTypeRegistry jobTypes,
    PropertyResolver resolver,
    Engines engines,
    ClassArchives archives,
    ClusterApplications applications,
    TokenIssuer tokens,
    ObjectStore.Factory objectStores,
    Settings settings,
    AttemptLimits limits,
    DiskReserve reserve,
    Executor threads) {
  public Clock clock() {
    return settings.clock();
  }

  /**
   * Returns the file access that the site's settings give a confined job.
   *
   * @param setting looks up a setting of the server, or of the job's type
   * @param requested the paths that the job's type has asked to read. A keytab among them is not
   *     hidden, because the site has configured that type to log in with it
   */
  FileAccess siteAccess(Function<String, Optional<String>> setting, List<Path> requested) {
    TokenIssuer.SiteFiles guarded = tokens.siteFiles(jobTypes.siteSettings(), settings.home());
    // An installation in the home stays hidden from the jobs that have not asked for it.
    return ConfinementPolicy.allowedBy(setting, settings.home())
        .with(
            guarded.installations().stream()
                .filter(folder -> !folder.startsWith(settings.home()))
                .toList(),
            List.of())
        .hiding(guarded.keytabs().stream().filter(keytab -> !requested.contains(keytab)).toList());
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
