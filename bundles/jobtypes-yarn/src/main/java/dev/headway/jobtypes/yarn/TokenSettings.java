package dev.headway.jobtypes.yarn;

import dev.headway.internal.io.Programs;
import dev.headway.internal.settings.EngineSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the site has configured for fetching the tokens of one job type. It reads the type's
 * settings and the server's environment, and never a job's properties.
 */
record TokenSettings(Map<String, String> settings, Path home) {
  boolean areTokensOn() {
    // A misspelt value fails the type's jobs, and must not expose the keytab to other jobs.
    return keytab().isPresent()
        && text("obtain.binary.token")
            .filter(value -> !value.equalsIgnoreCase("false"))
            .isPresent();
  }

  Optional<String> text(String key) {
    return Optional.ofNullable(settings.get(key))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  Optional<Path> keytab() {
    return text("proxy.keytab.location").map(this::resolve);
  }

  Optional<Path> hadoopHome() {
    return folder("hadoop.home", "HADOOP_HOME");
  }

  Optional<Path> hadoopConfiguration() {
    return folder("hadoop.conf.dir", "HADOOP_CONF_DIR");
  }

  Optional<Path> hiveHome() {
    return folder("hive.home", "HIVE_HOME");
  }

  Optional<Path> hiveConfiguration() {
    return folder("hive.conf.dir", "HIVE_CONF_DIR")
        .or(() -> hiveHome().map(hive -> hive.resolve("conf")));
  }

  Path javaHome() {
    return folder(EngineSettings.JAVA_HOME.key(), "JAVA_HOME")
        .orElse(Path.of(System.getProperty("java.home")));
  }

  /**
   * A vendor's program on the PATH finds its own configuration, so it is used if the site names
   * none.
   */
  Optional<String> hadoopOnPath() {
    return hadoopHome().isPresent() || hadoopConfiguration().isPresent()
        ? Optional.empty()
        : Programs.find("hadoop");
  }

  /**
   * Returns the absolute entries of the server's HADOOP_CLASSPATH, with which a site adds file
   * systems.
   */
  static List<String> serverClassPath() {
    return Stream.of(System.getenv().getOrDefault("HADOOP_CLASSPATH", "").split(":"))
        .filter(entry -> entry.startsWith("/"))
        .toList();
  }

  /** Returns the paths of the programs, libraries and configuration that run with the keytab. */
  Stream<Path> installations() {
    return Stream.concat(
        Stream.of(
                hadoopHome(),
                hadoopConfiguration(),
                hadoopOnPath().map(TokenSettings::installationOf),
                hiveHome(),
                hiveConfiguration(),
                Optional.of(javaHome()))
            .flatMap(Optional::stream),
        serverClassPath().stream().map(entry -> Path.of(entry.replaceFirst("/\\*$", ""))));
  }

  /**
   * Returns the installation that a program on the PATH links to, or else the program's own file.
   */
  private static Path installationOf(String program) {
    Path real;
    try {
      real = Path.of(program).toRealPath();
    } catch (IOException gone) {
      return Path.of(program);
    }
    Path installation = real.resolve("../..").normalize();
    return Files.exists(installation.resolve("libexec/hadoop-config.sh")) ? installation : real;
  }

  private Optional<Path> folder(String setting, String variable) {
    return text(setting)
        .or(() -> Optional.ofNullable(System.getenv(variable)).filter(value -> !value.isBlank()))
        .map(this::resolve);
  }

  private Path resolve(String name) {
    return home.resolve(name.replace('\0', ' ')).normalize();
  }
}
