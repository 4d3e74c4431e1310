package dev.headway.cli.options;

import dev.headway.runtime.Home;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The options that every command takes. */
public final class CommonOptions {
  @Option(
      names = "--home",
      paramLabel = "DIR",
      description = "Where the settings, job types and the server's data are. Default: ~/.headway")
  Path folder =
      Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")), ".headway");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public Home home() {
    return new Home(folder.toAbsolutePath().normalize());
  }
}
