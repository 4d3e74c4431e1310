package dev.headway.cli.server;

import dev.headway.cli.report.TextFormat;
import dev.headway.core.RefusedException;
import dev.headway.internal.cluster.Backups;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.runtime.ProcessRoles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** {@code headway backup}. */
@Command(
    name = "backup",
    header = "Copy the whole store to one file, while the server runs.",
    description = {
      "",
      "It holds projects, runs, logs, schedules, users and the encrypted secrets. Copy the home's conf folder too: the key to the secrets is there.",
      ""
    },
    sortOptions = false,
    sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public class BackupCommand extends StoreCommand {

  @Parameters(paramLabel = "FILE", description = "A zip.")
  Path file;

  @Override
  public Integer call() throws IOException {
    if (Files.isDirectory(file) || !Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
      throw RefusedException.invalid(
          "%s must name a file in a folder that exists.".formatted(file));
    }
    try (ProcessRoles roles = roles(Map.of(ProcessSettings.EXISTING_DATABASE.key(), "true"))) {
      requireUsedStore(roles);
      roles.startStore();
      return report("Backed up %s and %s to %s.", context().service(Backups.class).backUp(file));
    }
  }

  int report(String sentence, Backups.Contents contents) {
    spec.commandLine()
        .getOut()
        .println(
            sentence.formatted(
                TextFormat.count(contents.projects(), "project"),
                TextFormat.count(contents.runs(), "run"),
                file));
    return ExitCode.OK;
  }

  /** {@code headway restore}. */
  @Command(
      name = "restore",
      header = "Fill an empty store from a backup.",
      description = {
        "",
        "With --db, that moves a site from SQLite to PostgreSQL. No server may be using the store that is filled.",
        ""
      })
  public static final class Restore extends BackupCommand {

    @Override
    @SuppressWarnings("try") // The body does not use the lock.
    public Integer call() throws IOException {
      if (!Files.isRegularFile(file)) {
        throw RefusedException.notFound("There is no file %s.".formatted(file));
      }
      common.home().create();
      // On PostgreSQL the home is not locked: the lease keeps servers out, and the home may belong
      // to a server that is still running on SQLite.
      try (ProcessRoles roles = roles(Map.of());
          FileChannel lock = roles.isShared() ? null : common.home().lock()) {
        startStoreAlone(roles, "Stop it, or restore into another.");
        return report(
            "Restored %s and %s from %s. The server will start held: 'headway restored' then lists what may have run since the backup.",
            context().service(Backups.class).restore(file));
      }
    }
  }
}
