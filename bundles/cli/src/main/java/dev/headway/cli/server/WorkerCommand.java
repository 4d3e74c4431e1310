package dev.headway.cli.server;

import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.options.CommonOptions;
import dev.headway.core.RefusedException;
import dev.headway.internal.settings.IsolationSettings;
import dev.headway.internal.settings.ProcessSettings;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.runtime.Home;
import dev.headway.runtime.ServerUrls;
import dev.headway.runtime.WorkerProcess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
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
      "Needs no database and no shared disk. Stopping it, even by kill -9, leaves its jobs running, and the next start reattaches to them.",
      ""
    },
    footer = {
      "",
      "The worker authenticates with the token in HEADWAY_WORKER_TOKEN, or else in DIR/conf/worker.token. A server that was given no token generates one in its own conf/worker.token."
    },
    sortOptions = false,
    sortSynopsis = false)
public final class WorkerCommand extends ContextCommand {

  @Option(
      names = "--tracker",
      required = true,
      split = ",",
      paramLabel = "URL",
      description = "The server's URL, or the URLs of all the servers, separated by commas.")
  List<String> trackers = new ArrayList<>();

  @Option(
      names = "--launcher",
      paramLabel = "KIND",
      description =
          "local runs jobs on this machine, and kubernetes runs each as a Pod. Default: local")
  String launcher = "local";

  @Mixin CommonOptions common = new CommonOptions();
  @Mixin ServerOptions options = new ServerOptions();

  @Override
  public Integer call() throws IOException {
    if (!List.of("local", "kubernetes").contains(launcher)) {
      throw RefusedException.invalid(
          "--launcher must be local or kubernetes, not '%s'.".formatted(launcher));
    }
    Home home = common.home();
    Map<String, String> values = options.values(WorkerSettings.STATUS_PORT.key());
    values.put(
        ProcessSettings.TRACKERS.key(),
        trackers.stream().map(ServerUrls::checked).collect(Collectors.joining(",")));
    values.put(ProcessSettings.LAUNCHER.key(), launcher);
    if (launcher.equals("kubernetes")) {
      // No job runs on this machine.
      values.put(IsolationSettings.CONFINEMENT.key(), "off");
    }
    WorkerProcess.run(context().framework(), home, values);
    return ExitCode.OK;
  }
}
