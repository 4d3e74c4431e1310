package dev.headway.cli.server;

import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.options.CommonOptions;
import dev.headway.internal.settings.ServerSettings;
import dev.headway.runtime.ServerProcess;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** {@code headway server}. */
@Command(
    name = "server",
    header = "Start a server, with the console and the HTTP API.",
    description = {
      "",
      "Serves Headway's HTTP API and Azkaban's. Stopping the server, even by kill -9, leaves its jobs running, and the next start reattaches to them. Of several servers on one PostgreSQL database, one leads and the others stand by.",
      ""
    },
    footer = {
      "",
      "The first start makes the user admin, with the password in HEADWAY_ADMIN_PASSWORD, or else with a new one that it prints once. Further settings go in DIR/conf/headway.properties."
    },
    sortOptions = false,
    sortSynopsis = false)
public final class ServerCommand extends ContextCommand {

  @Mixin CommonOptions common = new CommonOptions();

  @Mixin ServerOptions options = new ServerOptions();
  @Mixin DatabaseOption database = new DatabaseOption();

  @Override
  public Integer call() throws IOException {
    Map<String, String> values = options.values(ServerSettings.PORT.key());
    values.putAll(database.values());
    ServerProcess.run(context().framework(), common.home(), values);
    return ExitCode.OK;
  }
}
