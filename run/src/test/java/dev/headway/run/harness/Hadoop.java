package dev.headway.run.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A plain {@code hadoop} command in a folder of its own, with Headway's client jar on its class
 * path.
 */
public final class Hadoop {
  private final Path folder;
  private final Path program;
  private final Map<String, String> environment = new HashMap<>();

  public Hadoop(Path engine, Path folder, String... settings) throws IOException {
    this.folder = folder;
    this.program = engine.resolve("bin/hadoop");
    Path configuration = Files.createDirectories(folder.resolve("conf"));
    for (String file : List.of("core-site.xml", "mapred-site.xml")) {
      Yarn.writeSettings(
          configuration.resolve(file),
          Stream.concat(
                  Stream.of(
                      "hadoop.tmp.dir=" + folder.resolve("hadoop-tmp"),
                      "mapred.child.java.opts=" + Headway.BRIEF_JVM),
                  Stream.of(settings))
              .toArray(String[]::new));
    }
    environment.putAll(
        Map.of(
            "HADOOP_CONF_DIR",
            configuration.toString(),
            "HADOOP_CLIENT_OPTS",
            Headway.BRIEF_JVM,
            "HADOOP_CLASSPATH",
            Headway.LAUNCHER
                .getParent()
                .resolveSibling("client/headway-mapreduce.jar")
                .toString()));
  }

  public Hadoop on(Server server) throws Exception {
    environment.putAll(server.clientVariables());
    return this;
  }

  public Path folder() {
    return folder;
  }

  public Headway start(Object... arguments) throws IOException {
    return new Headway(
        folder,
        environment,
        Stream.concat(Stream.of(program), Stream.of(arguments)).map(Object::toString).toList());
  }

  /** Runs the command, and asserts that it succeeds. */
  public Headway.Result run(Object... arguments) throws Exception {
    try (Headway hadoop = start(arguments)) {
      Headway.Result result = hadoop.finishEngine();
      assertThat(result.exitCode()).as("%s", result).isZero();
      return result;
    }
  }
}
