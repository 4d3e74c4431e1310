package dev.headway.run.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A real one-node YARN on the local file system, in a {@link Namespace}. Nothing can be fetched in
 * there, so a test installs its engines first.
 */
public final class Yarn implements AutoCloseable {

  private static final String JAVA = System.getProperty("java.home") + "/bin/java";
  private static final String OPTIONS =
      "--add-opens=java.base/java.lang=ALL-UNNAMED " + Headway.BRIEF_JVM;
  private static final Pattern APPLICATION =
      Pattern.compile("Accepted application (application_\\d+_\\d+)");

  private final Host host;
  private final List<String> extraSettings;
  private final List<Headway> daemons = new ArrayList<>();
  private final Path folder;
  private final Path home;
  private final Headway resourceManager;
  private final Headway nodeManager;

  public Yarn(Path folder) throws Exception {
    this(folder, new Namespace(), List.of());
  }

  /**
   * Starts YARN on a host that is a namespace, or is inside one. The extra settings override the
   * usual ones.
   */
  public Yarn(Path folder, Host host, List<String> extraSettings) throws Exception {
    this.folder = folder;
    this.host = host;
    this.extraSettings = extraSettings;
    home = install(folder);
    configure();
    resourceManager = daemon("org.apache.hadoop.yarn.server.resourcemanager.ResourceManager");
    nodeManager = daemon("org.apache.hadoop.yarn.server.nodemanager.NodeManager");
    await(
        () -> log().contains("Added node") || !resourceManager.isAlive() || !nodeManager.isAlive());
    assertThat(log()).as(nodeManager.errors()).contains("Added node");
  }

  /** Hadoop's servers and its examples. */
  public static Path install(Path folder) throws Exception {
    return Installed.forTests(folder, "yarn");
  }

  private void configure() throws IOException {
    Files.createDirectories(configuration());
    write("core-site.xml", "hadoop.tmp.dir=" + folder.resolve("yarn-tmp"));
    write(
        "yarn-site.xml",
        "yarn.resourcemanager.hostname=127.0.0.1",
        "yarn.nodemanager.hostname=127.0.0.1",
        "yarn.nodemanager.aux-services=mapreduce_shuffle",
        "yarn.nodemanager.resource.memory-mb=6144",
        "yarn.nodemanager.vmem-check-enabled=false",
        "yarn.nodemanager.pmem-check-enabled=false",
        "yarn.nodemanager.disk-health-checker.enable=false",
        "yarn.nodemanager.log-dirs=" + folder.resolve("yarn-logs"),
        "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms=200",
        "yarn.resourcemanager.connect.retry-interval.ms=500",
        "yarn.scheduler.minimum-allocation-mb=256",
        "yarn.application.classpath=" + home.resolve("engine.jar"));
    write(
        "mapred-site.xml",
        "mapreduce.framework.name=yarn",
        "mapreduce.application.classpath=" + home.resolve("engine.jar"),
        "yarn.app.mapreduce.am.staging-dir=" + folder.resolve("yarn-staging"),
        "yarn.app.mapreduce.am.command-opts=" + OPTIONS,
        "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms=200",
        "mapreduce.map.java.opts=" + OPTIONS,
        "mapreduce.reduce.java.opts=" + OPTIONS,
        "mapreduce.client.completion.pollinterval=200");
    write(
        "capacity-scheduler.xml",
        "yarn.scheduler.capacity.root.queues=default",
        "yarn.scheduler.capacity.root.default.capacity=100",
        "yarn.scheduler.capacity.maximum-am-resource-percent=1");
    Files.writeString(
        folder.resolve("yarn-log4j.properties"),
        """
        log4j.rootLogger=INFO,console
        log4j.appender.console=org.apache.log4j.ConsoleAppender
        log4j.appender.console.target=System.err
        log4j.appender.console.layout=org.apache.log4j.SimpleLayout
        """);
  }

  private void write(String file, String... settings) throws IOException {
    writeSettings(
        configuration().resolve(file),
        Stream.concat(Stream.of(settings), extraSettings.stream()).toArray(String[]::new));
  }

  public static void writeSettings(Path file, String... settings) throws IOException {
    Files.writeString(
        file,
        Stream.of(settings)
            .map(
                setting ->
                    "<property><name>%s</name><value>%s</value></property>"
                        .formatted((Object[]) setting.split("=", 2)))
            .collect(Collectors.joining("\n", "<configuration>\n", "\n</configuration>\n")));
  }

  public void startHistoryServer() throws IOException {
    Headway server = daemon("org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer");
    await(() -> server.errors().contains("Instantiated HistoryClientService") || !server.isAlive());
    assertThat(server.isAlive()).as(server.errors()).isTrue();
  }

  private Headway daemon(String mainClass) throws IOException {
    List<Object> command =
        new ArrayList<>(
            List.of(
                JAVA, "-Dlog4j.configuration=" + folder.resolve("yarn-log4j.properties").toUri()));
    command.addAll(List.of(OPTIONS.split(" ")));
    command.addAll(List.of("-cp", configuration() + ":" + home.resolve("engine.jar"), mainClass));
    daemons.add(
        host.start(
            folder,
            Map.of("HADOOP_HOME", home.toString(), "HADOOP_YARN_HOME", home.toString()),
            command));
    return daemons.get(daemons.size() - 1);
  }

  /** The cluster's {@code HADOOP_CONF_DIR}. */
  public Path configuration() {
    return folder.resolve("yarn-conf");
  }

  public Path examplesJar() throws IOException {
    return examplesJar(home);
  }

  public static Path examplesJar(Path home) throws IOException {
    try (Stream<Path> jars = Files.list(home.resolve("jars"))) {
      return jars.filter(jar -> jar.toString().contains("mapreduce-examples"))
          .findFirst()
          .orElseThrow();
    }
  }

  /**
   * Starts Headway beside the cluster, with only {@code HADOOP_CONF_DIR} to tell it of the cluster.
   */
  public Headway headway(Path directory, Object... arguments) throws IOException {
    return host.start(
        directory,
        Map.of("HADOOP_CONF_DIR", configuration().toString()),
        Stream.concat(Stream.of(Headway.LAUNCHER), Stream.of(arguments)).toList());
  }

  /** Returns the ResourceManager's log. */
  public String log() throws IOException {
    return resourceManager.errors();
  }

  /** Returns the ids of all applications that were ever accepted, in order. */
  public List<String> applications() throws IOException {
    return APPLICATION.matcher(log()).results().map(found -> found.group(1)).distinct().toList();
  }

  /** Returns the state that the ResourceManager last logged, such as RUNNING or KILLED. */
  public String state(String application) throws IOException {
    return Pattern.compile(application + " State change from \\w+ to (\\w+)")
        .matcher(log())
        .results()
        .reduce((earlier, later) -> later)
        .map(found -> found.group(1))
        .orElse("NEW");
  }

  public static void await(Callable<Boolean> condition) {
    Await.await()
        .atMost(Headway.ENGINE_TIMEOUT)
        .pollInterval(Duration.ofMillis(200))
        .until(condition);
  }

  @Override
  public void close() {
    ProcessHandle.of(nodeManager.pid())
        .ifPresent(daemon -> daemon.descendants().forEach(ProcessHandle::destroyForcibly));
    daemons.forEach(Headway::close);
    if (host instanceof Namespace own) {
      own.close();
    }
  }
}
