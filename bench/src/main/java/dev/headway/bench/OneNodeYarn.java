package dev.headway.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * A ResourceManager and a NodeManager with 4 GB. They use Hadoop's defaults, except for the
 * settings that they need to start.
 */
final class OneNodeYarn implements AutoCloseable {
  private static final String OPENS = "--add-opens=java.base/java.lang=ALL-UNNAMED";

  private final List<Process> daemons = new ArrayList<>();

  /** Writes the cluster's settings into the folder, for its clients too. */
  OneNodeYarn(Path home, Path folder) throws IOException, InterruptedException {
    String jars = home.resolve("engine.jar").toString();
    writeSettings(
        folder.resolve("core-site.xml"),
        "hadoop.tmp.dir=" + folder.resolve("tmp"),
        "fs.file.impl.disable.cache=true");
    writeSettings(
        folder.resolve("yarn-site.xml"),
        "yarn.resourcemanager.hostname=127.0.0.1",
        "yarn.nodemanager.hostname=127.0.0.1",
        "yarn.nodemanager.aux-services=mapreduce_shuffle",
        "yarn.nodemanager.resource.memory-mb=4096",
        "yarn.nodemanager.vmem-check-enabled=false",
        "yarn.nodemanager.disk-health-checker.enable=false",
        "yarn.nodemanager.log-dirs=" + folder.resolve("logs"),
        "yarn.application.classpath=" + jars);
    writeSettings(
        folder.resolve("mapred-site.xml"),
        "mapreduce.framework.name=yarn",
        "mapreduce.application.classpath=" + jars,
        "yarn.app.mapreduce.am.staging-dir=" + folder.resolve("staging"),
        "yarn.app.mapreduce.am.admin-command-opts=" + OPENS);
    writeSettings(
        folder.resolve("capacity-scheduler.xml"),
        "yarn.scheduler.capacity.root.queues=default",
        "yarn.scheduler.capacity.root.default.capacity=100");
    Path logging =
        Files.writeString(
            folder.resolve("daemons.properties"),
            "log4j.rootLogger=INFO,c\nlog4j.appender.c=org.apache.log4j.ConsoleAppender\nlog4j.appender.c.layout=org.apache.log4j.SimpleLayout\n");
    Path log = folder.resolve("daemons.log");
    for (String server : List.of("resourcemanager.ResourceManager", "nodemanager.NodeManager")) {
      ProcessBuilder builder =
          new ProcessBuilder(
                  MapReduce.JAVA,
                  OPENS,
                  "-Dlog4j.configuration=" + logging.toUri(),
                  "-cp",
                  folder + ":" + jars,
                  "org.apache.hadoop.yarn.server." + server)
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
      builder
          .environment()
          .putAll(
              Map.of(
                  "HADOOP_HOME",
                  home.toString(),
                  "HADOOP_YARN_HOME",
                  home.toString(),
                  "JAVA_HOME",
                  System.getProperty("java.home")));
      daemons.add(builder.start());
    }
    while (!Files.readString(log).contains("Added node")) {
      if (!daemons.stream().allMatch(Process::isAlive)) {
        close();
        throw new IOException("YARN did not start. See " + log + ".");
      }
      Thread.sleep(500);
    }
  }

  static void writeSettings(Path file, String... settings) throws IOException {
    PathUtils.createParentDirectories(file);
    Files.writeString(
        file,
        Stream.of(settings)
            .map(
                setting ->
                    "<property><name>%s</name><value>%s</value></property>"
                        .formatted((Object[]) setting.split("=", 2)))
            .collect(Collectors.joining("\n", "<configuration>\n", "\n</configuration>\n")));
  }

  @Override
  public void close() {
    daemons.forEach(daemon -> daemon.destroyForcibly().onExit().join());
  }
}
