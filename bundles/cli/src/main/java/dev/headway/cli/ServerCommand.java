package dev.headway.cli;

import dev.headway.cli.host.Candidate;
import dev.headway.cli.host.Framework;
import dev.headway.cli.host.Home;
import dev.headway.cli.host.Roles;
import dev.headway.cli.options.CommonOptions;
import dev.headway.cli.options.DatabaseOption;
import dev.headway.cli.options.ServerOptions;
import dev.headway.core.Settings;
import dev.headway.core.cluster.Door;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** {@code headway server}. */
@Command(
    name = "server",
    header = "Take projects by upload and run them durably.",
    description = {
      "",
      "Serves Headway's HTTP API and Azkaban's. Stopping the server, even by kill -9, leaves its jobs running, and the next start takes them up again. Of several servers on one PostgreSQL database, one leads and the others stand by.",
      ""
    },
    footer = {
      "",
      "The first start makes the user admin, with the password in HEADWAY_ADMIN_PASSWORD, or else with a new one that it prints once. Further settings go in DIR/conf/headway.properties."
    },
    sortOptions = false,
    sortSynopsis = false)
final class ServerCommand implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(ServerCommand.class);

  private final Framework framework;

  @Mixin CommonOptions common = new CommonOptions();

  @Mixin ServerOptions options = new ServerOptions();
  @Mixin DatabaseOption database = new DatabaseOption();

  ServerCommand(Framework framework) {
    this.framework = framework;
  }

  @Override
  @SuppressWarnings("try") // The lock is only held.
  public Integer call() throws IOException {
    Map<String, String> values = options.values("headway.port");
    values.putAll(database.values());
    Home home = common.home();
    try (FileChannel lock = home.lock()) {
      values.put("headway.home.id", home.identity());
      Settings settings = home.settings(framework, home.folder(), values);
      home.noteDatabase(settings.text(Roles.DATABASE));
      serve(settings);
    } catch (InterruptedException e) {
      LOG.info("Headway has stopped. Running jobs go on, and the next start takes them up.");
    }
    return ExitCode.OK;
  }

  private void serve(Settings settings) throws IOException, InterruptedException {
    try (Roles roles = new Roles(framework, settings)) {
      if (roles.isShared()) {
        try (Candidate candidate = new Candidate(framework, roles)) {
          candidate.serve();
        }
      } else {
        roles.startTrackers();
        roles.start("web");
        roles.start("ticks");
        roles.start("door");
        LOG.info("Headway is ready at {}", framework.service(Door.class).url());
        new CountDownLatch(1).await();
      }
    }
  }
}
