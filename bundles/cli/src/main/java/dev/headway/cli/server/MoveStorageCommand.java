package dev.headway.cli.server;

import dev.headway.cli.report.TextFormat;
import dev.headway.core.RefusedException;
import dev.headway.internal.cluster.StorageMigration;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.s3.ObjectPath;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.settings.StorageSettings;
import dev.headway.runtime.ProcessRoles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** {@code headway move-storage}. */
@Command(
    name = "move-storage",
    header = "Move a stopped server's archives and logs to S3.",
    description = {
      "",
      "It checks the bucket, sets headway.storage in the home, moves everything and shrinks an SQLite database. It can be interrupted and repeated. The endpoint and any keys come from the home's settings.",
      ""
    },
    sortOptions = false,
    sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class MoveStorageCommand extends StoreCommand {
  @Parameters(paramLabel = "URL", description = "Such as s3://bucket/prefix.")
  String url;

  @Override
  @SuppressWarnings("try") // The body does not use the lock.
  public Integer call() throws IOException, InterruptedException {
    String key = StorageSettings.LOCATION.key();
    String present =
        common
            .home()
            .writtenSettings(context().service(ProjectReader.class))
            .getOrDefault(key, "")
            .strip();
    if (ObjectPath.parse(url).isEmpty()) {
      throw RefusedException.invalid(
          "'%s' is not a URL such as s3://bucket/prefix.".formatted(url));
    }
    if (!present.isEmpty() && !present.equals(url)) {
      throw RefusedException.conflict(
          "The home's %s is %s. Name that, or change the setting first.".formatted(key, present));
    }
    try (ProcessRoles roles =
        roles(Map.of(ProcessSettings.EXISTING_DATABASE.key(), "true", key, url))) {
      requireUsedStore(roles);
      try (FileChannel lock = common.home().lock()) {
        startStoreAlone(
            roles,
            "Stop all the servers first. To move without stopping, set %s on each and restart them in turn."
                .formatted(key));
        StorageMigration migration = context().service(StorageMigration.class);
        migration.check();
        if (present.isEmpty()) {
          common.home().addSettings("Set by headway move-storage", Map.of(key, url));
        }
        StorageMigration.Moved moved = migration.moveAll();
        spec.commandLine()
            .getOut()
            .println(
                "Moved %s and the logs of %s to %s, %s bytes in all."
                    .formatted(
                        TextFormat.count(moved.archives(), "archive"),
                        TextFormat.count(moved.runs(), "run"),
                        url,
                        String.format(Locale.ROOT, "%,d", moved.bytes())));
      }
    }
    return ExitCode.OK;
  }
}
