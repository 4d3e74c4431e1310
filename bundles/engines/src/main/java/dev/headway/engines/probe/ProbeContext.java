package dev.headway.engines.probe;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.CommandContext;
import dev.headway.core.jobtype.Engine;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.internal.jobtype.Engines;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives a {@link ConnectionProbe} a folder and the pinned engines, and records which of those must
 * be installed.
 */
final class ProbeContext implements CommandContext {
  private final Settings settings;
  private final Engines engines;
  private final Path folder;
  private final List<Command> installers = new ArrayList<>();

  ProbeContext(Settings settings, Engines engines, Path folder) {
    this.settings = settings;
    this.engines = engines;
    this.folder = folder;
  }

  @Override
  public Path scratchDirectory() {
    return folder;
  }

  /** A probe is not confined, because only an admin decides what it runs. */
  @Override
  public void allowReading(Path path) {}

  @Override
  public Path javaHome() {
    return Path.of(System.getProperty("java.home"));
  }

  @Override
  public Engine engine(String name) throws InvalidJobException, IOException {
    Engine engine =
        engines.list(settings).stream()
            .filter(known -> known.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new InvalidJobException(
                        "This release of Headway has no engine named '%s'.".formatted(name)));
    if (!engine.isInstalled()) {
      installers.add(engines.installer(engine, settings));
    }
    return engine;
  }

  List<Command> installers() {
    return installers;
  }
}
