package dev.headway.tasktracker;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.tasktracker.account.JobAccounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

/** Locates and prepares the folder in which a worker keeps its files. */
final class WorkerFolder {
  private WorkerFolder() {}

  /**
   * Creates the folder if necessary, and returns its real path. A local run always uses its
   * temporary state folder, whatever the home's settings say.
   */
  static Path open(Settings settings, JobAccounts accounts)
      throws IOException, InterruptedException {
    Path chosen =
        settings.durable() && WorkerSettings.FOLDER.isSetIn(settings)
            ? WorkerSettings.FOLDER.from(settings)
            : settings.state().resolve("worker");
    Path folder = Files.createDirectories(chosen).toRealPath();
    if (!Files.exists(folder.resolve("attempts")) && !PathUtils.isEmptyDirectory(folder)) {
      throw RefusedException.invalid(
          "The worker needs a folder of its own, and %s holds other files.".formatted(folder));
    }
    accounts.secure(
        folder,
        Files.createDirectories(folder.resolve("attempts")),
        Files.createDirectories(folder.resolve("runs")));
    return folder;
  }
}
