package dev.headway.run.jobtype;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.FakeProgram;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Bundles;
import dev.headway.testing.server.JavaSources;
import dev.headway.testing.server.ProjectFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A site's own installations take precedence, and get its credentials. Fake scripts replace them.
 */
@Thorough
class SiteEnginesIT {
  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void describeSite() {
    environment.put("HADOOP_HOME", folder.resolve("hadoop").toString());
    environment.put("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
    environment.put("XDG_CACHE_HOME", folder.resolve("cache").toString());
  }

  private void settings(String file, String... lines) throws IOException {
    Bundles.drop(folder.resolve(".headway"), file, String.join("\n", lines));
  }

  private String run(int exitCode, ProjectFiles files) throws Exception {
    Headway.Result result =
        Headway.runEngine(folder, environment, "run", files.writeTo(folder.resolve("project")));
    assertThat(result.exitCode()).as(result.out() + result.errors()).isEqualTo(exitCode);
    assertThat(folder.resolve("cache/headway/engines")).as("nothing is fetched").doesNotExist();
    return result.out();
  }

  @Test
  void mapreduceUsesTheSitesHadoopSettingsKeytabAndProxyUser() throws Exception {
    FakeProgram hadoop =
        FakeProgram.write(
            folder.resolve("hadoop/bin/hadoop"),
            "echo \"as $HADOOP_PROXY_USER with $(cat \"$KRB5CCNAME\")\"; cat \"$HADOOP_CONF_DIR\"/mapred-site.xml \"$HADOOP_CONF_DIR\"/topology");
    FakeProgram kinit =
        FakeProgram.write(folder.resolve("bin/kinit"), "echo a-fresh-ticket > \"$KRB5CCNAME\"");
    ProjectFiles.of(
            "mapred-site.xml",
            "<configuration><property><name>mapreduce.framework.name</name><value>yarn</value></property>"
                + "<property><name>yarn.resourcemanager.connect.max-wait.ms</name><value>1</value></property></configuration>")
        .file("topology", "rack-7")
        .writeTo(folder.resolve("hadoop/etc/hadoop"));
    settings(
        "commonprivate.properties",
        "proxy.keytab.location=/etc/etl.keytab",
        "proxy.user=etl@EXAMPLE.COM",
        "azkaban.should.proxy=true");

    String out =
        run(
            0,
            ProjectFiles.of(
                    "job.job",
                    "type=mapreduce\njar=a.jar\nmain.class=A\nmain.args=in out\nconf.mapreduce.job.queuename=night\nuser.to.proxy=ada")
                .file("a.jar", new JavaSources("public class A {}").jar()));

    assertThat(kinit.calls())
        .containsExactly(List.of("-k", "-t", "/etc/etl.keytab", "--", "etl@EXAMPLE.COM"));
    assertThat(String.join(" ", hadoop.calls().get(0))).matches("jar /.*/a.jar A in out");
    assertThat(out)
        .contains(
            "as ada with a-fresh-ticket",
            "<value>yarn</value>",
            "<value>night</value>",
            "azkaban.flow.execid:1",
            "rack-7");
  }

  @Test
  void hadoopShellGetsTheWorkersTicketAndTheGlobalOptions() throws Exception {
    FakeProgram.write(
        folder.resolve("hadoop/bin/hadoop"), "echo \"$* with $KRB5CCNAME and $HADOOP_OPTS\"");
    environment.put("KRB5CCNAME", "FILE:/run/site-ticket");
    environment.put("HADOOP_OPTS", "-Da=1");

    assertThat(
            run(
                0,
                ProjectFiles.of(
                    "job.job",
                    "type=hadoopShell\ncommand=hadoop fs -ls\nhadoop.global.opts=-Db=2")))
        .contains("fs -ls with FILE:/run/site-ticket and -Da=1 -Db=2");
  }

  @Test
  void hadoopShellUsesAHadoopThatIsOnlyOnThePath() throws Exception {
    environment.remove("HADOOP_HOME");
    FakeProgram.write(
        folder.resolve("bin/hadoop"), "echo \"settings: ${HADOOP_CONF_DIR:-its own}\"");

    assertThat(run(0, ProjectFiles.of("job.job", "type=hadoopShell\ncommand=hadoop version")))
        .contains("settings: its own");
  }

  @Test
  void settingsThatCannotReachAHadoopOnThePathFailTheJob() throws Exception {
    environment.remove("HADOOP_HOME");
    FakeProgram hadoop = FakeProgram.write(folder.resolve("bin/hadoop"), "");

    assertThat(
            run(
                1,
                ProjectFiles.of(
                    "job.job",
                    "type=hadoopShell\ncommand=hadoop fs -rm x\nhadoop-inject.fs.defaultFS=hdfs://test")))
        .contains("The hadoop-inject keys cannot reach");
    assertThat(hadoop.calls()).isEmpty();
  }

  @Test
  void pigGetsAScriptWhoseCommentsAreNotUtf8ButNotOneWhoseLiteralsAreNot() throws Exception {
    environment.remove("HADOOP_HOME");
    FakeProgram pig = FakeProgram.write(folder.resolve("bin/pig"), "");
    ProjectFiles project = ProjectFiles.of("job.job", "type=pig\npig.script=a.pig");

    run(0, project.file("a.pig", "-- é\na = LOAD 'e';".getBytes(ISO_8859_1)));

    assertThat(run(1, project.file("a.pig", "-- é\na = LOAD 'é';".getBytes(ISO_8859_1))))
        .contains("job: a.pig, line 2: There are bytes that are not UTF-8");
    assertThat(pig.calls()).hasSize(1);
  }

  @Test
  void theLineEndOfAYamlBlockIsNoPartOfAPath() throws Exception {
    FakeProgram.write(folder.resolve("hadoop/bin/hadoop"), "echo \"[$3]\"");
    String flow =
        "nodes:\n- name: job\n  type: hadoopShell\n  config:\n    command: >\n      hadoop fs -mkdir\n      out\n";

    assertThat(run(0, ProjectFiles.flow("f", flow))).contains("job | [out]");
  }

  @Test
  void aForbiddenCommandFailsTheJobBeforeAnyRuns() throws Exception {
    FakeProgram hadoop = FakeProgram.write(folder.resolve("hadoop/bin/hadoop"), "");
    settings("hadoopShell/private.properties", "command.blacklist.regex=.* -rm .*");

    assertThat(
            run(
                1,
                ProjectFiles.of(
                    "job.job",
                    "type=hadoopShell\ncommand=hadoop fs -ls\ncommand.1=hadoop fs -rm x")))
        .contains("forbids the command: hadoop fs -rm x");
    assertThat(hadoop.calls()).isEmpty();
  }

  @Test
  void hadoopJavaTakesTheSitesJarsAndPassesItsSettings() throws Exception {
    Path library =
        Files.write(
            folder.resolve("site.jar"),
            new JavaSources(
                    "public class Vendor { public static String name() { return \"vendor\"; } }")
                .jar());
    FakeProgram.write(folder.resolve("hadoop/bin/hadoop"), "echo " + library);
    settings("hadoopJava/private.properties", "zone=north");
    byte[] jar =
        new JavaSources(
                """
        import azkaban.utils.Props;
        public class Work {
          public Work(String name, Props site, Props job) { System.out.println(Vendor.name() + " " + site.get("zone") + " " + job.get("zone")); }
          public void run() {}
        }
        """)
            .against(library, Installed.module("bundles/jobtypes-java/runner"))
            .jar();

    assertThat(
            run(
                0,
                ProjectFiles.of("job.job", "type=hadoopJava\njob.class=Work")
                    .file("work.jar", jar)))
        .contains("vendor north null");
  }

  @Test
  void pigGetsAzkabansArguments() throws Exception {
    environment.remove("HADOOP_HOME");
    environment.put("PIG_HOME", folder.resolve("pig").toString());
    FakeProgram pig = FakeProgram.write(folder.resolve("pig/bin/pig"), "");
    settings(
        "pig-0.16.0/private.properties",
        "jobtype.class=azkaban.jobtype.HadoopPigJob",
        "udf.import.list=site.udf");

    run(
        0,
        ProjectFiles.of(
                "job.job",
                "type=pig-0.16.0\npig.script=a.pig\nparam.day=1 May\nparam.override.x=y\nparamfile=p1, p2\nudf.import.list=my.a,my.b")
            .file("a.pig", ""));

    List<String> arguments = pig.calls().get(0);
    assertThat(arguments)
        .startsWith(
            "-Dudf.import.list=site.udf:my.a:my.b",
            "-param",
            "day=1 May",
            "-param_file",
            "p1",
            "-param_file",
            "p2")
        .hasSize(8);
    assertThat(arguments.get(7)).endsWith("/a.pig");
  }

  @Test
  void aHomeThatIsWrongIsNamedAndNotPassedOver() throws Exception {
    assertThat(run(1, ProjectFiles.of("job.job", "type=hadoopShell\ncommand=hadoop version")))
        .contains("HADOOP_HOME is " + folder.resolve("hadoop") + ", which is not a folder.");
  }

  @Test
  void theEnginesJavaIsASettingAndIsChecked() throws Exception {
    environment.remove("HADOOP_HOME");
    FakeProgram.write(folder.resolve("jdk/bin/java"), "");
    Files.writeString(folder.resolve("jdk/release"), "JAVA_VERSION=\"1.8.0_402\"\n");
    ProjectFiles.of("conf/headway.properties", "headway.engine.java.home=" + folder.resolve("jdk"))
        .writeTo(folder.resolve(".headway"));

    assertThat(run(1, ProjectFiles.of("job.job", "type=hadoopShell\ncommand=hadoop version")))
        .contains("needs Java 17 to 25", "is Java 8");
  }

  private static final String TOKEN_SETTINGS =
      "proxy.keytab.location=/etc/etl.keytab\nproxy.user=etl\nobtain.binary.token=true";

  @Test
  void tokensComeFromTheSitesHadoopAreReplacedAndAFailureToCancelThemIsLogged() throws Exception {
    FakeProgram hadoop =
        FakeProgram.write(
            folder.resolve("hadoop/bin/hadoop"),
            """
      [ ! -e "$HOME/.hadooprc" ] || . "$HOME/.hadooprc"
            case $HADOOP_CLIENT_OPTS in *+DisableAttachMechanism) ;; *) exit 1 ;; esac
            [ "$2" = issue ] || { echo 'Error: the NameNode is down'; exit 1; }
      cd "$(dirname "$3")" && mkdir -p issued && echo "token $JOBS_OWN" >>tokens""");
    FakeProgram jobsOwn = FakeProgram.write(folder.resolve("other/bin/hadoop"), "");
    Files.writeString(folder.resolve(".hadooprc"), "JOBS_OWN=planted");
    settings("commonprivate.properties", TOKEN_SETTINGS);
    ProjectFiles.of("headway.properties", "headway.kerberos.token.refresh=1s")
        .writeTo(folder.resolve(".headway/conf"));

    String out =
        run(
            0,
            ProjectFiles.of(
                    "job.job",
                    "type=hadoopShell\ncommand=sh job.sh\nuser.to.proxy=ada\nenv.JOBS_OWN=leaked\nenv.HADOOP_HOME="
                        + folder.resolve("other"))
                .file(
                    "job.sh",
                    "until [ $(wc -l <\"$HADOOP_TOKEN_FILE_LOCATION\") -ge 2 ]; do sleep 0.2; done; echo $HADOOP_PROXY_USER has $(cat \"$HADOOP_TOKEN_FILE_LOCATION\")"));

    assertThat(out).contains("ada has token token", "could not be cancelled: the NameNode is down");
    assertThat(hadoop.calls())
        .map(call -> call.get(1))
        .startsWith("issue", "issue")
        .endsWith("cancel");
    assertThat(jobsOwn.calls()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "=true, =ture, must be true or false",
    "token=, tokens=, Did you mean obtain.binary.token?",
    "proxy.keytab.location, keytab, needs proxy.keytab.location"
  })
  void aMistakeInTheRequestForTokensFailsTheJob(String right, String wrong, String reason)
      throws Exception {
    FakeProgram.write(folder.resolve("hadoop/bin/hadoop"), "");
    FakeProgram kinit = FakeProgram.write(folder.resolve("bin/kinit"), "");
    settings("commonprivate.properties", TOKEN_SETTINGS.replace(right, wrong));

    assertThat(run(1, ProjectFiles.of("job.job", "type=hadoopShell\ncommand=hadoop fs -ls")))
        .contains(reason);
    assertThat(kinit.calls()).isEmpty();
  }
}
