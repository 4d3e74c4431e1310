package dev.headway.run.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Where the tests find engines, and what the build has made. */
public final class Installed {
  private Installed() {}

  /** The home of one of Headway's engines, which is fetched if need be. */
  public static Path engine(Path folder, String name) throws Exception {
    Headway.Result result = Headway.runEngine(folder, Map.of(), "engines", "install", name);
    assertThat(result.exitCode()).as(result.errors()).isZero();
    return Path.of(
        result.out().substring(result.out().lastIndexOf(" in /") + " in ".length()).strip());
  }

  /** The jar of one of the reactor's modules, such as {@code bundles/core}. */
  public static Path module(String name) throws IOException {
    Path target = Path.of("..", name, "target").toAbsolutePath().normalize();
    try (Stream<Path> files = Files.list(target)) {
      return files
          .filter(
              file ->
                  file.getFileName()
                      .toString()
                      .matches(Path.of(name).getFileName() + "(-[a-z]+)?-[\\d.]+jar"))
          .findFirst()
          .orElseThrow();
    }
  }

  /** All the bundles of the distribution. */
  public static Path[] bundles() throws IOException {
    try (Stream<Path> jars = Files.list(Path.of("target/headway/bundles").toAbsolutePath())) {
      return jars.filter(Files::isRegularFile).toArray(Path[]::new);
    }
  }

  /**
   * Installs one of the programs that {@code src/test/engines} pins, beside the engines, and
   * returns its home.
   */
  public static Path forTests(Path folder, String name) throws Exception {
    Path definition = Path.of("src/test/engines", name).toAbsolutePath();
    Path home =
        engine(folder, "hadoop")
            .resolveSibling(
                "test-"
                    + name
                    + "-"
                    + Integer.toHexString(
                        Files.readString(definition.resolve("jars.lock")).hashCode()));
    try (Headway installer =
        new Headway(
            folder,
            Map.of(),
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "-jar",
                module("bundles/engines/installer").toString(),
                name,
                definition.toString(),
                home.toString()))) {
      Headway.Result result = installer.finishEngine();
      assertThat(result.exitCode()).as(result.errors()).isZero();
    }
    return home;
  }
}
