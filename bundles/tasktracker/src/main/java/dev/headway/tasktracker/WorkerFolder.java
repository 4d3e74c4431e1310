package dev.headway.tasktracker;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.tasktracker.account.Accounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

/** A worker's own folder. */
final class WorkerFolder {
  private WorkerFolder() {}

  /** That of a local run goes with the run, whatever the home's settings say. */
  static Path open(Settings settings, Accounts accounts) throws IOException, InterruptedException {
    Path chosen =
        settings
            .text(Accounts.FOLDER)
            .filter(any -> settings.durable())
            .map(settings.home()::resolve)
            .orElse(settings.state().resolve("worker"));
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
