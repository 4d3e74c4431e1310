package dev.headway.cli;

import dev.headway.cli.host.Framework;
import dev.headway.cli.host.Home;
import dev.headway.cli.host.Roles;
import dev.headway.cli.host.Urls;
import dev.headway.cli.options.CommonOptions;
import dev.headway.cli.options.ServerOptions;
import dev.headway.core.RefusedException;
import dev.headway.core.cluster.Door;
import dev.headway.core.cluster.WorkerTokens;
import dev.headway.core.worker.LocalWorker;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code headway worker}. */
@Command(
    name = "worker",
    header = "Run jobs for a server on another machine.",
    description = {
      "",
      "Needs no database and no shared disk. Stopping it, even by kill -9, leaves its jobs running, and the next start takes them up again.",
      ""
    },
    footer = {
      "",
      "It presents the token in HEADWAY_WORKER_TOKEN, or else in DIR/conf/worker.token. A server that was given none has made one in its own conf/worker.token."
    },
    sortOptions = false,
    sortSynopsis = false)
final class WorkerCommand implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerCommand.class);
  private static final String PORT = "headway.worker.port";

  private final Framework framework;

  @Option(
      names = "--tracker",
      required = true,
      split = ",",
      paramLabel = "URL",
      description = "The server; or all of them, with commas.")
  List<String> trackers = new ArrayList<>();

  @Mixin CommonOptions common = new CommonOptions();
  @Mixin ServerOptions options = new ServerOptions();

  WorkerCommand(Framework framework) {
    this.framework = framework;
  }

  @Override
  @SuppressWarnings("try") // The lock is only held.
  public Integer call() throws IOException {
    Home home = common.home();
    Map<String, String> values = options.values(PORT);
    values.put(
        "headway.trackers", trackers.stream().map(Urls::checked).collect(Collectors.joining(",")));
    values.put(WorkerTokens.SETTING, token(home));
    try (FileChannel lock = home.lock();
        Roles roles = new Roles(framework, home.settings(framework, home.folder(), values))) {
      if (roles.settings().number(Roles.SLOTS, 1) == 0) {
        throw RefusedException.invalid("A worker needs at least one slot.");
      }
      roles.start(
          "status", Map.of("headway.port", String.valueOf(roles.settings().number(PORT, 0))));
      URI page = framework.service(Door.class).url();
      // Where Azkaban's scripts look for it.
      Files.writeString(home.folder().resolve("executor.port"), page.getPort() + "\n");
      roles.start("remote");
      roles.start("worker", Map.of("headway.status.port", String.valueOf(page.getPort())));
      LocalWorker worker = framework.service(LocalWorker.class);
      LOG.info("Worker {} is ready at {}", worker.report().heartbeat().worker().id(), page);
      LOG.info("The worker has stopped. {}", worker.awaitEnd());
    } catch (InterruptedException e) {
      LOG.info("The worker has stopped. Running jobs go on, and the next start takes them up.");
    }
    return ExitCode.OK;
  }

  private static String token(Home home) throws IOException {
    Path file = home.folder().resolve("conf/worker.token");
    String given = System.getenv().getOrDefault(WorkerTokens.VARIABLE, "").strip();
    String token = given.isEmpty() && Files.exists(file) ? Files.readString(file).strip() : given;
    if (!token.matches("\\p{Graph}+")) {
      throw RefusedException.invalid(
          "A worker needs the server's token. Set "
              + WorkerTokens.VARIABLE
              + " to what is in the server's conf/worker.token.");
    }
    return token;
  }
}
