package dev.headway.cli.server;

import dev.headway.cli.context.ContextCommand;
import dev.headway.cli.options.CommonOptions;
import dev.headway.cli.report.TableLayout;
import dev.headway.cli.report.TextFormat;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.jobtype.Engine;
import dev.headway.internal.jobtype.Engines;
import dev.headway.internal.settings.EngineSettings;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code headway engines}, and its {@code install}. */
@Command(
    name = "engines",
    header = "List or install the engines and the database drivers that Headway fetches.",
    description = {
      "",
      "A job fetches its engine on first use, unless the site has its own. Install them ahead where workers will be offline. All homes share one cache.",
      ""
    },
    footer = {"", "Example:", "  headway engines install hive spark"},
    sortOptions = false,
    sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class EnginesCommand extends ContextCommand {

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "ACTION",
      description = "list or install. Default: list")
  String action = "list";

  @Parameters(index = "1..*", paramLabel = "ENGINE", description = "Which engines. Default: all")
  List<String> names = new ArrayList<>();

  @Mixin CommonOptions common;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!List.of("list", "install").contains(action)) {
      throw RefusedException.invalid("The action is list or install, not '%s'.".formatted(action));
    }
    Settings settings =
        common.home().settings(context().framework(), common.home().folder(), Map.of());
    Engines engines = context().service(Engines.class);
    List<Engine> chosen = choose(engines.list(settings));
    PrintWriter out = out();
    if (action.equals("list")) {
      TableLayout.align("", chosen.stream().map(EnginesCommand::row).toList())
          .forEach(out::println);
      return ExitCode.OK;
    }
    for (Engine engine : chosen) {
      if (engine.isInstalled()) {
        out.println(engine.name() + " " + engine.version() + " is already in " + engine.home());
        out.flush();
      } else if (run(engines.installer(engine, settings).arguments()) != 0) {
        return ExitCode.SOFTWARE;
      }
      archiveClasses(engines, engine, settings);
    }
    return ExitCode.OK;
  }

  /** A failure is ignored, because the engine then only starts more slowly. */
  private void archiveClasses(Engines engines, Engine engine, Settings settings)
      throws IOException, InterruptedException {
    Path java =
        EngineSettings.JAVA_HOME.from(settings).orElse(Path.of(System.getProperty("java.home")));
    if (Files.isDirectory(java)
        && Files.isWritable(engine.home())
        && engines.classArchive(engine, java).filter(Files::notExists).isPresent()) {
      errors().println("Archiving the classes of " + engine.name() + ", so that it starts sooner.");
      errors().flush();
      run(engines.archiver(engine, java).arguments());
    }
  }

  private List<Engine> choose(List<Engine> all) {
    List<String> known = all.stream().map(Engine::name).toList();
    for (String name : names) {
      if (!known.contains(name)) {
        throw RefusedException.notFound(
            "There is no engine '%s'. The engines are %s.".formatted(name, TextFormat.list(known)));
      }
    }
    return all.stream().filter(engine -> names.isEmpty() || names.contains(engine.name())).toList();
  }

  private static List<String> row(Engine engine) {
    return List.of(
        engine.name(),
        engine.version(),
        Math.round(engine.bytes() / 1e6) + " MB",
        engine.isInstalled() ? "installed in " + engine.home() : "not installed");
  }

  private static int run(List<String> arguments) throws IOException, InterruptedException {
    Process installer = new ProcessBuilder(arguments).inheritIO().start();
    try {
      return installer.waitFor();
    } finally {
      installer.destroy();
    }
  }
}
