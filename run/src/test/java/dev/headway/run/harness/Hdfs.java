package dev.headway.run.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real NameNode and DataNode, on the loopback address. */
public final class Hdfs implements AutoCloseable {
  private final String url = "hdfs://127.0.0.1:" + Postgres.freePort();
  private final Host host;
  private final List<Headway> daemons = new ArrayList<>();
  private final Path folder;
  private final Path home;

  public Hdfs(Path folder) throws Exception {
    this(folder, Host.LOCAL, List.of());
  }

  public Hdfs(Path folder, Host host, List<String> extraSettings) throws Exception {
    this.host = host;
    this.folder = Files.createDirectories(folder);
    this.home = Yarn.install(folder);
    Stream<String> usual =
        Stream.of(
            "fs.defaultFS=" + url,
            "hadoop.tmp.dir=" + folder,
            "dfs.replication=1",
            "dfs.namenode.http-address=127.0.0.1:0",
            "dfs.datanode.address=127.0.0.1:0",
            "dfs.datanode.http.address=127.0.0.1:0",
            "dfs.datanode.ipc.address=127.0.0.1:0",
            "dfs.datanode.hostname=127.0.0.1");
    Yarn.writeSettings(folder.resolve("core-site.xml"), extraSettings.toArray(String[]::new));
    Yarn.writeSettings(
        folder.resolve("hdfs-site.xml"),
        Stream.concat(usual, extraSettings.stream()).toArray(String[]::new));
    Files.writeString(
        folder.resolve("log4j.properties"),
        "log4j.rootLogger=INFO,c\nlog4j.appender.c=org.apache.log4j.ConsoleAppender\nlog4j.appender.c.layout=org.apache.log4j.SimpleLayout\n");
    // Its web servers will not start without the folders of their pages, which the jar leaves out.
    for (String pages : List.of("hdfs", "datanode", "static")) {
      Files.createDirectories(folder.resolve("webapps/" + pages));
    }
    Headway.Result format = start("namenode.NameNode", "-format").finishEngine();
    assertThat(format.exitCode()).as("%s", format).isZero();
    Headway names = start("namenode.NameNode");
    Headway data = start("datanode.DataNode");
    Yarn.await(() -> names.out().contains("processReport") || !names.isAlive() || !data.isAlive());
    assertThat(names.out()).as(data.out()).contains("processReport");
  }

  private Headway start(String server, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                folder + ":" + home.resolve("engine.jar"),
                "org.apache.hadoop.hdfs.server." + server));
    command.addAll(List.of(arguments));
    daemons.add(host.start(folder, Map.of(), command));
    return daemons.get(daemons.size() - 1);
  }

  public String url() {
    return url;
  }

  @Override
  public void close() {
    daemons.forEach(Headway::close);
  }
}
