package dev.headway.cli.client;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code headway pools}. */
@Command(
    name = "pools",
    header = "List the pools, or add, resize or delete one.",
    footer = {"", "Example:", "  headway pools warehouse 4"})
final class PoolsCommand extends ClientCommand {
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
  int run() throws IOException, InterruptedException {
    if (name == null && !deletes) {
      return printTable(
          remote().list("/pools"),
          List.of("NAME", "SIZE", "RUNNING", "WAITING"),
          pool -> Stream.of("name", "size", "runningJobs", "waitingJobs").map(pool::text).toList());
    }
    if (name == null || deletes == (size != null)) {
      throw RefusedException.invalid("Give the pool's name, and either its size or --delete.");
    }
    return size == null
        ? print(
            remote().send("DELETE", Remote.path("pools", name), Map.of()),
            "Deleted the pool " + name + ".")
        : print(
            remote().send("PUT", Remote.path("pools", name), Map.of("size", size)),
            "Set the pool " + name + " to " + size + ".");
  }
}
