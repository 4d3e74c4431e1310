package dev.headway.run.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.headway.testing.server.Http;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A real standalone master with one worker, both on the loopback address. */
public final class SparkCluster implements AutoCloseable {
  private static final Pattern ADDRESS = Pattern.compile("Starting Spark master at (spark://\\S+)");
  private static final Pattern PAGE = Pattern.compile("MasterWebUI .* started at (http://\\S+)");

  private final Path folder;
  private final Path home;
  private final List<Headway> daemons = new ArrayList<>();
  private String address = "";
  private Http page;

  public SparkCluster(Path folder) throws Exception {
    this.folder = folder;
    this.home = Installed.engine(folder, "spark");
  }

  public void start() throws Exception {
    Headway master = daemon("master.Master");
    address = awaitLine(master, ADDRESS);
    page = new Http(awaitLine(master, PAGE));
    Headway worker =
        daemon(
            "worker.Worker",
            "--cores",
            "4",
            "--memory",
            "4g",
            "--work-dir",
            folder.resolve("work").toString(),
            address);
    awaitLine(worker, Pattern.compile("(Successfully registered with master)"));
  }

  /** With a folder of settings that is empty, Spark logs at INFO. */
  private Headway daemon(String mainClass, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                home.resolve("bin/spark-class").toString(),
                "org.apache.spark.deploy." + mainClass,
                "--host",
                "127.0.0.1",
                "--port",
                "0",
                "--webui-port",
                "0"));
    command.addAll(List.of(arguments));
    Headway daemon =
        new Headway(
            folder,
            Map.of(
                "SPARK_LOCAL_IP", "127.0.0.1",
                "SPARK_CONF_DIR", Files.createDirectories(folder.resolve("daemon-conf")).toString(),
                "SPARK_LOCAL_DIRS", Files.createDirectories(folder.resolve("spill")).toString(),
                "SPARK_DAEMON_JAVA_OPTS",
                    "-Dspark.master.rest.enabled=false -XX:TieredStopAtLevel=1",
                "LC_ALL", "C.UTF-8"),
            command);
    daemons.add(daemon);
    return daemon;
  }

  private static String awaitLine(Headway daemon, Pattern pattern) throws IOException {
    Yarn.await(() -> !daemon.isAlive() || pattern.matcher(daemon.errors()).find());
    Matcher line = pattern.matcher(daemon.errors());
    assertThat(line.find()).as(daemon.errors()).isTrue();
    return line.group(1);
  }

  public String address() {
    return address;
  }

  /**
   * The states in one of the master's own lists, such as {@code activeapps} or {@code
   * completeddrivers}.
   */
  public List<String> states(String list) throws Exception {
    return JsonParser.parseString(page.get("/json/").body())
        .getAsJsonObject()
        .getAsJsonArray(list)
        .asList()
        .stream()
        .map(item -> item.getAsJsonObject().get("state").getAsString())
        .toList();
  }

  /** How many drivers and executors the worker is running. */
  public long processes() {
    return ProcessHandle.of(daemons.get(1).pid()).orElseThrow().children().count();
  }

  @Override
  public void close() {
    for (Headway daemon : daemons) {
      List<ProcessHandle> descendants =
          ProcessHandle.of(daemon.pid()).stream().flatMap(ProcessHandle::descendants).toList();
      daemon.close();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
