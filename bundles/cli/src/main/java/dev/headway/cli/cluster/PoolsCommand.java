package dev.headway.cli.cluster;

import dev.headway.api.cluster.PoolJson;
import dev.headway.api.cluster.PoolSetting;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.client.ClientCommand;
import dev.headway.cli.report.TableCells;
import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway pools}. */
@Command(
    name = "pools",
    header = "List the pools, or add, resize or delete one.",
    footer = {"", "Example:", "  headway pools warehouse 4"})
public final class PoolsCommand extends ClientCommand {
  @Parameters(index = "0", arity = "0..1", paramLabel = "NAME")
  @Nullable String name;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "SIZE",
      description = "How many jobs with this headway.pool may run at once.")
  @Nullable Integer size;

  @Option(names = "--delete")
  boolean deletes;

  @Override
  protected int run() throws IOException, InterruptedException {
    if (name == null && !deletes) {
      return printTable(
          client().list("/pools", PoolJson.class),
          List.of("NAME", "SIZE", "RUNNING", "WAITING"),
          pool -> TableCells.row(pool.name(), pool.size(), pool.runningJobs(), pool.waitingJobs()));
    }
    if (name == null || deletes == (size != null)) {
      throw RefusedException.invalid("Give the pool's name, and either its size or --delete.");
    }
    if (size == null) {
      client().send("DELETE", ApiClient.path("pools", name));
      return print("Deleted the pool " + name + ".");
    }
    client().send("PUT", ApiClient.path("pools", name), new PoolSetting(size));
    return print("Set the pool " + name + " to " + size + ".");
  }
}
