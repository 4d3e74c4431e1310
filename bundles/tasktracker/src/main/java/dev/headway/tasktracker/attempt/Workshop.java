package dev.headway.tasktracker.attempt;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.Engines;
import dev.headway.core.project.PropertyResolver;
import dev.headway.core.worker.AttemptId;
import dev.headway.tasktracker.account.Accounts;
import dev.headway.tasktracker.files.PlanFolders;
import dev.headway.tasktracker.files.RunDirectories;
import dev.headway.tasktracker.plan.Mailbox;
import dev.headway.tasktracker.process.Platform;
import dev.headway.tasktracker.process.Supervisors;
import dev.headway.tasktracker.types.JobTypes;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Locale;
import java.util.concurrent.Executor;

/**
 * What all the attempts of one worker share.
 *
 * @param folder where their files are
 */
public record Workshop(
    String workerId,
    Path folder,
    RunDirectories directories,
    PlanFolders plans,
    Mailbox.Courier courier,
    Supervisors supervisors,
    Platform platform,
    Accounts accounts,
    JobTypes jobTypes,
    PropertyResolver resolver,
    Engines engines,
    Settings settings,
    Limits limits,
    Executor threads) {
  public Clock clock() {
    return settings.clock();
  }

  /**
   * The name of the variable that marks an attempt's processes. It is the name that is unique, so
   * that a job which itself runs Headway passes its own mark on.
   */
  String marker(AttemptId attempt) {
    return "HEADWAY_ATTEMPT_"
        + (workerId.substring(workerId.lastIndexOf('-') + 1) + "_" + attempt).replace('-', '_');
  }

  /** YARN keeps tags in lower case. */
  String yarnTag(AttemptId attempt) {
    return marker(attempt).toLowerCase(Locale.ROOT);
  }
}
