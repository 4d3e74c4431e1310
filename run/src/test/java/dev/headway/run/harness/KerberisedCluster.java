package dev.headway.run.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * HDFS, YARN, a job history server, a HiveServer2 and a metastore that all require Kerberos, in a
 * {@link Namespace}. The principals {@code headway} and {@code issuer} may act for {@code alice}
 * only.
 */
public final class KerberisedCluster implements AutoCloseable {
  private static final String SERVICE = "hadoop/localhost@" + Kdc.REALM;
  private static final String WEB = "HTTP/localhost@" + Kdc.REALM;
  private static final String NAME_NODE = "hdfs://localhost:8020";
  public static final String HIVE_URL = "jdbc:hive2://localhost:10000/default;principal=" + SERVICE;

  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private final Path folder;
  private Namespace namespace;
  private Kdc kdc;
  private Yarn yarn;
  private Path keytab;
  private Headway hiveServer;
  private Headway metastore;

  public KerberisedCluster(Path folder) {
    this.folder = folder;
  }

  public void start() throws Exception {
    namespace = keep(new Namespace());
    kdc = keep(new Kdc(namespace, folder.resolve("kdc")));
    keytab = kdc.keytab("1h", SERVICE, WEB);
    Installed.engine(folder, "hive-jdbc");
    hiveServer =
        keep(
            HiveDaemon.start(
                kdc,
                folder.resolve("hiveserver"),
                "org.apache.hive.service.server.HiveServer2",
                security(),
                List.of(
                    "hive.server2.authentication=KERBEROS",
                    "hive.server2.authentication.kerberos.principal=" + SERVICE,
                    "hive.server2.authentication.kerberos.keytab=" + keytab)));
    metastore =
        keep(
            HiveDaemon.start(
                kdc,
                folder.resolve("metastore"),
                "org.apache.hadoop.hive.metastore.HiveMetaStore",
                security(),
                List.of(
                    "hive.metastore.sasl.enabled=true",
                    "hive.metastore.kerberos.principal=" + SERVICE,
                    "hive.metastore.kerberos.keytab.file=" + keytab)));
    keep(new Hdfs(folder.resolve("hdfs"), kdc, hadoopSettings()));
    Path commands = Files.createDirectory(folder.resolve("yarn"));
    yarn = keep(new Yarn(commands, kdc, hadoopSettings()));
    Headway.Result made =
        asAdministrator(
            "hadoop fs -mkdir -p /user /data /staging /history && hadoop fs -chmod 1777 /user /data /staging /history");
    assertThat(made.exitCode()).as("%s", made).isZero();
    yarn.startHistoryServer();
    awaitPort(hiveServer, 10000);
    awaitPort(metastore, 9083);
  }

  private <T extends AutoCloseable> T keep(T part) {
    parts.push(part);
    return part;
  }

  private void awaitPort(Headway server, int port) throws IOException {
    Yarn.await(
        () ->
            !server.isAlive()
                || ListeningSockets.of(server.pid()).stream()
                    .anyMatch(socket -> socket.getPort() == port));
    assertThat(server.isAlive()).as(server.errors()).isTrue();
  }

  private static List<String> security() {
    List<String> settings = new ArrayList<>(List.of("hadoop.security.authentication=kerberos"));
    for (String site : List.of("headway", "issuer", "hadoop")) {
      settings.addAll(
          List.of(
              "hadoop.proxyuser." + site + ".hosts=*",
              "hadoop.proxyuser."
                  + site
                  + ".users=alice"
                  + (site.equals("hadoop") ? ",headway" : "")));
    }
    return settings;
  }

  private List<String> hadoopSettings() {
    List<String> settings = new ArrayList<>(security());
    settings.addAll(
        List.of(
            "fs.defaultFS=" + NAME_NODE,
            "dfs.replication=1",
            "dfs.block.access.token.enable=true",
            "ignore.secure.ports.for.testing=true",
            "dfs.web.authentication.kerberos.principal=" + WEB,
            "dfs.web.authentication.kerberos.keytab=" + keytab,
            "yarn.acl.enable=true",
            "yarn.admin.acl=hadoop",
            "yarn.scheduler.capacity.root.acl_administer_queue=hadoop",
            "yarn.nodemanager.admin-env=JAVA_TOOL_OPTIONS="
                + kdc.environment().get("JAVA_TOOL_OPTIONS"),
            "yarn.app.mapreduce.am.staging-dir=/user",
            "mapreduce.jobhistory.address=localhost:10020",
            "mapreduce.jobhistory.intermediate-done-dir=/history/new",
            "mapreduce.jobhistory.done-dir=/history/done"));
    for (String server : List.of("dfs.namenode", "dfs.datanode")) {
      settings.addAll(
          List.of(server + ".kerberos.principal=" + SERVICE, server + ".keytab.file=" + keytab));
    }
    for (String server :
        List.of("yarn.resourcemanager", "yarn.nodemanager", "mapreduce.jobhistory")) {
      settings.addAll(
          List.of(
              server + ".principal=" + SERVICE,
              server + ".keytab=" + keytab,
              server + ".webapp.spnego-principal=" + WEB,
              server + ".webapp.spnego-keytab-file=" + keytab));
    }
    return settings;
  }

  private Headway.Result asAdministrator(String script) throws Exception {
    return run(
        Map.of("KRB5CCNAME", folder.resolve("administrator.cache").toString()),
        "kinit -k -t %s %s && %s".formatted(keytab, SERVICE, script));
  }

  /**
   * Runs a shell script beside the cluster, with Hadoop's client and no credentials but those in
   * the variables.
   */
  public Headway.Result run(Map<String, String> variables, String script) throws Exception {
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("HADOOP_CONF_DIR", yarn.configuration().toString());
    environment.put(
        "PATH", Installed.engine(folder, "hadoop").resolve("bin") + ":" + System.getenv("PATH"));
    return kdc.start(folder, environment, List.of("sh", "-c", script)).finishEngine();
  }

  /** Returns a server that will start beside the cluster. */
  public Server server(Path directory) {
    Server server =
        new Server(directory)
            .startedBy(namespace.enter(List.of(Headway.LAUNCHER)))
            .withVariable("HADOOP_CONF_DIR", yarn.configuration().toString());
    kdc.environment().forEach(server::withVariable);
    return server;
  }

  /** Returns a port on which the test can reach a server beside the cluster. */
  public int forwardPort() throws IOException {
    return keep(new PortForward(namespace)).port();
  }

  /** Lays out the pinned Hive as a site's installation, configured for the metastore. */
  public Path hiveHome() throws Exception {
    Path home = folder.resolve("hive-home");
    Yarn.writeSettings(
        Files.createDirectories(home.resolve("conf")).resolve("hive-site.xml"),
        "hive.metastore.uris=thrift://localhost:9083",
        "hive.metastore.sasl.enabled=true",
        "hive.metastore.kerberos.principal=" + SERVICE);
    Files.createSymbolicLink(home.resolve("lib"), Installed.engine(folder, "hive").resolve("jars"));
    return home;
  }

  public String hiveServerThreads() throws Exception {
    return HiveServer2.threadsOf(hiveServer);
  }

  public Kdc kdc() {
    return kdc;
  }

  public Yarn yarn() {
    return yarn;
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable part : parts) {
      part.close();
    }
  }
}
