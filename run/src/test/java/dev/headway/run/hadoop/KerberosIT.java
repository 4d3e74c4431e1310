package dev.headway.run.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.KerberisedCluster;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.SparkJobs;
import dev.headway.run.harness.Thorough;
import dev.headway.run.harness.Yarn;
import dev.headway.testing.server.JavaSources;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Confined jobs against a cluster that requires Kerberos, with each way of giving them credentials.
 */
@Thorough
class KerberosIT {
  /** How the site gives a job its credentials, and the user that the cluster then sees. */
  enum Login {
    KEYTAB("headway"),
    PROXY("alice"),
    TOKENS("alice");

    final String user;

    Login(String user) {
      this.user = user;
    }

    /** The site has an alias of each type for each way. */
    String type(String base) {
      return "type=" + base + this + "\nuser.to.proxy=alice\n";
    }
  }

  private static final String METASTORE_CLIENT =
      """
      public class Databases {
        public static void main(String[] arguments) throws Exception {
          var configuration = new org.apache.hadoop.hive.conf.HiveConf();
          System.out.println("databases: " + new org.apache.hadoop.hive.metastore.HiveMetaStoreClient(configuration).getAllDatabases());
        }
      }
      """;

  /**
   * Uses HDFS, waits until its first ticket has expired and its connection has closed, and uses
   * HDFS again.
   */
  private static final String PATIENT_CLIENT =
      """
    import org.apache.hadoop.fs.*;
    public class Patient {
      public static void main(String[] arguments) throws Exception {
        var configuration = new org.apache.hadoop.conf.Configuration();
        configuration.set("ipc.client.connection.maxidletime", "500");
        FileSystem hdfs = FileSystem.get(configuration);
        hdfs.listStatus(new Path("/"));
        new ProcessBuilder("sh", "-c", "while klist -s first; do sleep 1; done; sleep 9").start().waitFor();
        hdfs.listStatus(new Path("/"));
      }
    }
    """;

  private static final String HIVE_CLIENT =
      """
    public class Connect {
      public static void main(String[] arguments) throws Exception {
        java.sql.DriverManager.getConnection("jdbc:hive2://localhost:10000/default;auth=delegationToken").close();
      }
    }
    """;

  @TempDir static Path clusterFolder;
  static KerberisedCluster cluster;
  static Server server;
  static String port;
  static Path issuerKeytab;
  static Path hiveHome;
  static SparkJobs sparkJobs;
  static String onYarn;
  @TempDir Path folder;

  @BeforeAll
  static void startCluster() throws Exception {
    cluster = new KerberisedCluster(clusterFolder);
    cluster.start();
    sparkJobs = new SparkJobs(clusterFolder);
    onYarn = SparkJobs.onYarn(clusterFolder);
    hiveHome = cluster.hiveHome();
    issuerKeytab = cluster.kdc().keytab("1h", "issuer");
    String keytab =
        "proxy.user=headway\nproxy.keytab.location=" + cluster.kdc().keytab("1h", "headway") + "\n";
    String tokens =
        "proxy.user=issuer\nproxy.keytab.location="
            + issuerKeytab
            + "\nobtain.binary.token=true\nazkaban.should.proxy=true\n";
    server =
        cluster
            .server(clusterFolder.resolve("server"))
            .withHome(clusterFolder.resolve("server/home"))
            .withSettings("headway.kerberos.ticket.refresh=4s", "headway.kill.grace=3s");
    for (String base : List.of("hadoopShell", "mapreduce", "hive", "spark", "spark-sql")) {
      String own = base.equals("hive") ? "hive.url=" + KerberisedCluster.HIVE_URL : "";
      alias(base + Login.KEYTAB, base, keytab + own);
      alias(base + Login.PROXY, base, keytab + "azkaban.should.proxy=true\n" + own);
      alias(base + Login.TOKENS, base, tokens + own);
    }
    alias("withHive", "hadoopShell", tokens + "hive.home=" + hiveHome);
    alias(
        "brief",
        "hadoopShell",
        "proxy.user=brief\nproxy.keytab.location=" + cluster.kdc().keytab("15s", "brief"));
    alias("wrongKeytab", "hadoopShell", tokens.replace("=issuer", "=isuer"));
    port = String.valueOf(cluster.forwardPort());
    server.start("--port", port);
  }

  private static void alias(String name, String base, String settings) throws IOException {
    ProjectFiles.of("private.properties", "headway.alias=" + base + "\n" + settings)
        .writeTo(server.home().resolve("jobtypes/" + name));
  }

  @AfterAll
  static void stopCluster() throws Exception {
    if (server != null) {
      server.close();
    }
    cluster.close();
  }

  private static ProjectFiles script(String header, String script) {
    return ProjectFiles.of("job.job", header + "\ncommand=sh -e job.sh").file("job.sh", script);
  }

  private static Run start(ProjectFiles project) throws Exception {
    return server.client().start(project, "job");
  }

  private static String logOf(ProjectFiles project, String expectedStatus) throws Exception {
    String log = SparkJobs.run(server, project, expectedStatus).log("job");
    assertThat(log).doesNotContain("could not be cancelled", "could not be refreshed");
    return log;
  }

  private static void awaitWhileRunning(Run run, Callable<Boolean> condition) throws Exception {
    Yarn.await(() -> condition.call() || SparkJobs.hasEnded(run));
    assertThat(run.status("job")).as(run.log("job")).isEqualTo("RUNNING");
  }

  private void killOnceStarted(Login login, ProjectFiles project) throws Exception {
    Yarn yarn = cluster.yarn();
    int before = yarn.applications().size();
    Run run = start(project);
    awaitWhileRunning(run, () -> Files.exists(folder.resolve("started")));
    assertThat(SparkJobs.finish(run.cancel(), "KILLED").log("job")).doesNotContain("could not be");
    String application = yarn.applications().get(before);
    assertThat(yarn.state(application)).isEqualTo("KILLED");
    assertThat(yarn.log())
        .contains("Accepted application " + application + " from user: " + login.user);
  }

  @Test
  void aJobWithoutCredentialsIsRefusedAndCannotReadTheKeytabOfTheTokens() throws Exception {
    assertThat(
            logOf(
                script(
                    "type=hadoopShell\nyarn.kill.version=disabled",
                    "if cat %s; then exit 0; fi; hadoop fs -ls /".formatted(issuerKeytab)),
                "FAILED"))
        .contains("Client cannot authenticate");
  }

  @ParameterizedTest
  @EnumSource
  void aJobUsesHdfsAndYarnAsItsUserAndAKillFindsItsApplicationByTheTag(Login login)
      throws Exception {
    killOnceStarted(
        login,
        script(
                login.type("hadoopShell"),
                """
        echo %s | hadoop fs -put - /data/in-%s
        test "$(hadoop fs -stat %%u /data/in-%2$s)" = %s
        hadoop streaming -files map.sh -input /data/in-%2$s -output /data/out-%2$s -mapper 'sh map.sh' -reducer NONE >/dev/null 2>&1
        """
                    .formatted(folder.resolve("started"), login, login.user))
            .file("map.sh", "read file && touch \"$file\"; exec sleep 900"));
  }

  @Test
  void tokensOutlastAnApplicationAndAWorkerRestartAndAreCancelledAtTheEnd() throws Exception {
    Run run =
        start(
            script(
                Login.TOKENS.type("hadoopShell"),
                """
        if klist || cat %s || touch "$HADOOP_TOKEN_FILE_LOCATION" || touch %s/hadoop-env.sh; then exit 1; fi
        cp "$HADOOP_TOKEN_FILE_LOCATION" %s/tokens
        echo kept | hadoop fs -put - /data/words
        hadoop streaming -D mapreduce.job.maps=1 -input /data/words -output /data/upper -mapper 'tr a-z A-Z' -reducer NONE
        hadoop fs -cat '/data/upper/part*'
        """
                    .formatted(issuerKeytab, cluster.yarn().configuration(), folder)));
    awaitWhileRunning(run, () -> Files.exists(folder.resolve("tokens")));
    server.crash();
    server.start("--port", port);
    assertThat(SparkJobs.finish(run.on(server.client()), "SUCCEEDED").log("job"))
        .contains(
            "Delegation tokens for alice: [HDFS_DELEGATION_TOKEN, MR_DELEGATION_TOKEN, RM_DELEGATION_TOKEN]",
            "KEPT")
        .doesNotContain("could not be cancelled");

    Headway.Result later = withCopiedTokens("hadoop fs -ls /; yarn application -list");
    assertThat(later.errors())
        .containsPattern("(?m)^ls: .*can't be found in cache")
        .containsPattern("(?m)^Exception in thread .*can't be found in cache");
  }

  @Test
  void aJobDoesNotStartIfItsTokensAreRefused() throws Exception {
    String job = "touch " + folder.resolve("started");
    assertThat(
            SparkJobs.run(
                    server, script("type=hadoopShellTOKENS\nuser.to.proxy=hadoop", job), "FAILED")
                .reason("job"))
        .contains("Hadoop gave no delegation token for hadoop", "is not allowed to impersonate");
    assertThat(SparkJobs.run(server, script("type=wrongKeytab", job), "FAILED").reason("job"))
        .contains("could not log in as isuer (proxy.user)");
    assertThat(
            SparkJobs.run(
                    server,
                    script(
                        Login.TOKENS.type("hadoopShell")
                            + "other_namenodes=hdfs://localhost:8020/data, hdfs://localhost:9",
                        job),
                    "FAILED")
                .reason("job"))
        .contains("token for hdfs://localhost:9, which the site does not know");
    assertThat(folder.resolve("started")).doesNotExist();
  }

  @Test
  void aProcessOutlivesItsTicket() throws Exception {
    // By default Hadoop reads the cache at most once a minute, which is longer than these tickets
    // last.
    logOf(
        script(
                "type=brief\nhadoop-inject.hadoop.kerberos.min.seconds.before.relogin=1",
                "cp \"$KRB5CCNAME\" first; hadoop jar client.jar Patient")
            .file(
                "client.jar",
                new JavaSources(PATIENT_CLIENT)
                    .against(Installed.engine(folder, "hadoop").resolve("engine.jar"))
                    .jar()),
        "SUCCEEDED");
  }

  @ParameterizedTest
  @EnumSource
  void aQueryRunsOnHiveServer2AsItsUser(Login login) throws Exception {
    assertThat(
            logOf(
                ProjectFiles.of(
                    "job.job",
                    login.type("hive") + "hive.query=SELECT concat('I am ', logged_in_user())"),
                "SUCCEEDED"))
        .contains("I am " + login.user);
  }

  private static Run startEndlessQuery(Login login) throws Exception {
    Run run =
        start(
            ProjectFiles.of(
                "job.job",
                login.type("hive")
                    + "hive.query=SELECT reflect('java.lang.Thread', 'sleep', 900000L)"));
    awaitWhileRunning(run, () -> cluster.hiveServerThreads().contains("GenericUDFReflect"));
    return run;
  }

  private static void killQuery(Run run) throws Exception {
    assertThat(SparkJobs.finish(run.cancel(), "KILLED").log("job")).doesNotContain("could not be");
    Yarn.await(() -> !cluster.hiveServerThreads().contains("GenericUDFReflect"));
  }

  @ParameterizedTest
  @EnumSource(names = {"KEYTAB", "PROXY"})
  void aKillCancelsAQuery(Login login) throws Exception {
    killQuery(startEndlessQuery(login));
  }

  @Test
  void aKillCancelsAQueryAndItsToken() throws Exception {
    Run run = startEndlessQuery(Login.TOKENS);
    String connect =
        "cp %s/worker/projects/*/attempts/%d-*.provided/tokens %s; %s/bin/java -cp %s %s"
            .formatted(
                server.home(),
                run.id(),
                folder,
                System.getProperty("java.home"),
                Installed.engine(folder, "hive-jdbc").resolve("engine.jar"),
                Files.writeString(folder.resolve("Connect.java"), HIVE_CLIENT));
    Headway.Result before = withCopiedTokens(connect);
    killQuery(run);

    assertThat(before.exitCode()).as("%s", before).isZero();
    assertThat(withCopiedTokens(connect).errors()).contains("DIGEST-MD5");
  }

  private Headway.Result withCopiedTokens(String script) throws Exception {
    return cluster.run(
        Map.of("HADOOP_TOKEN_FILE_LOCATION", folder.resolve("tokens").toString()), script);
  }

  @Test
  void aJobThatAsksForItGetsATokenForTheMetastore() throws Exception {
    Path client =
        Files.write(
            folder.resolve("client.jar"),
            new JavaSources(METASTORE_CLIENT)
                .against(Installed.engine(folder, "hive").resolve("engine.jar"))
                .jar());
    String list =
        "HADOOP_CLASSPATH='%s:%s/conf:%2$s/lib/*' hadoop Databases".formatted(client, hiveHome);

    assertThat(
            logOf(
                script(
                    "type=withHive\nuser.to.proxy=alice\nobtain.hcat.token=true",
                    "cp \"$HADOOP_TOKEN_FILE_LOCATION\" %s; %s".formatted(folder, list)),
                "SUCCEEDED"))
        .contains("databases: [default]");
    Headway.Result later = withCopiedTokens(list);
    assertThat(later.exitCode()).isNotZero();
    assertThat(later.errors()).contains("DIGEST-MD5");
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXY", "TOKENS"})
  void sparkOnYarnWritesToHdfsAsItsUser(Login login) throws Exception {
    String script =
        "INSERT OVERWRITE DIRECTORY '/data/spark-%s' USING csv SELECT id FROM range(1, 101, 1, 1); SELECT concat(current_user(), ' has ', count(*)) FROM csv.`/data/spark-%1$s`"
            .formatted(login);
    assertThat(
            logOf(
                ProjectFiles.of(
                        "job.job", login.type("spark-sql") + "spark.script=report.sql\n" + onYarn)
                    .file("report.sql", script),
                "SUCCEEDED"))
        .contains(login.user + " has 100");
  }

  @ParameterizedTest
  @EnumSource
  void aKillStopsSparkOnYarn(Login login) throws Exception {
    killOnceStarted(
        login,
        sparkJobs.probe(
            login.type("spark"),
            onYarn,
            "deploy-mode=cluster",
            "params=hang " + folder.resolve("started")));
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXY", "TOKENS"})
  void tasksOnHeadwaysOwnWorkersUseHdfsAsTheJobsUser(Login login) throws Exception {
    String job =
        login.type("mapreduce")
            + "framework=headway\nmapper=cat\nreducer=cat\ninput=/data/own-%s\noutput=/data/own-%1$s-out\ndependencies=write"
                .formatted(login);
    ProjectFiles project =
        ProjectFiles.of("job.job", job)
            .file(
                "write.job",
                login.type("hadoopShell") + "command=hadoop fs -put write.job /data/own-" + login);
    logOf(project, "SUCCEEDED");
  }
}
