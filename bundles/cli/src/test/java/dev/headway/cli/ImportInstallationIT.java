package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.SelfSignedCertificate;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imports the files of an Azkaban installation. */
class ImportInstallationIT {
  /** With the filter CpuStatus, a job would not start while other tests keep the machine busy. */
  private static final String SETTINGS =
      """
      azkaban.name=Test
      azkaban.color=#FF3601
      default.timezone.id=America/Los_Angeles
      user.manager.class=azkaban.user.XmlUserManager
      user.manager.xml.file=conf/azkaban-users.xml
      executor.global.properties=conf/global.properties
      mysql.password=database secret
      jetty.use.ssl=false
      jetty.port=8081
      jetty.keystore=keystore
      mail.sender=
      mail.host=
      azkaban.jobtype.plugin.dir=plugins/jobtypes
      azkaban.executorselector.filters=StaticRemainingFlowSize
      """;

  private static final String USERS =
      """
      <azkaban-users>
        <user groups="azkaban" password="azkaban" roles="admin" username="azkaban"/>
        <user password="long and private" roles="metrics" username="ann"/>
        <role name="admin" permissions="ADMIN"/>
      </azkaban-users>
      """;

  @TempDir Path folder;

  private final ProjectFiles stock =
      ProjectFiles.of("conf/azkaban.properties", SETTINGS)
          .file("conf/azkaban-users.xml", USERS)
          .file("conf/global.properties", "site=berlin")
          .file("plugins/jobtypes/commonprivate.properties", "execute.as.user=false");

  private Path home() {
    return folder.resolve("a home?é");
  }

  private String importFrom(int exitCode, ProjectFiles files, Object... more) throws Exception {
    return new InProcessCli(folder)
        .says(
            exitCode,
            Stream.concat(
                    Stream.of(
                        "import-azkaban",
                        "--installation",
                        files.writeTo(folder.resolve("azkaban")),
                        "--home",
                        home()),
                    Stream.of(more))
                .toArray());
  }

  private List<String> settings() throws IOException {
    return Files.readAllLines(home().resolve("conf/headway.properties")).stream()
        .filter(line -> line.matches("[^#].*"))
        .toList();
  }

  @Test
  void aServerStartsOnTheStockSettingsWithTheUsersAndJobTypes() throws Exception {
    stock
        .file("conf/azkaban.private.properties", "mail.password=pä\\\\ss: word")
        .file(
            "plugins/jobtypes/etl/private.properties",
            "jobtype.class=azkaban.jobExecutor.ProcessJob")
        .file("plugins/jobtypes/etl/plugin.properties", "command=echo ${site}")
        .file("plugins/jobtypes/etl/lib/driver.jar", "a library")
        .file("plugins/viewer/hdfs/conf/plugin.properties", "");

    String dryRun = importFrom(0, stock, "--dry-run");
    assertThat(home()).doesNotExist();
    String report = importFrom(0, stock);

    assertThat(
            dryRun.replace("Would copy", "Copied").replace("A dry run: nothing has changed. ", ""))
        .isEqualTo(report);
    assertThat(report)
        .contains(
            "no meaning in Headway, and are not copied: azkaban.color,",
            "Copied 2 users (ann, azkaban) to conf/azkaban-users.xml.",
            "The password of user azkaban is the user's name",
            "The role 'metrics' is not defined",
            "Copied the global properties (1 key)",
            "The type etl works as one of Headway's own. An alias of command.",
            "plugins/viewer/hdfs is not copied")
        .doesNotContain("database secret", "long and private", "ss: word");
    assertThat(home().resolve("jobtypes/etl/lib/driver.jar")).hasContent("a library");
    assertThat(Files.getPosixFilePermissions(home().resolve("conf/azkaban-users.xml")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    Properties written = new Properties();
    written.load(new StringReader(String.join("\n", settings())));
    assertThat(written)
        .containsEntry("mail.password", "pä\\ss: word")
        .doesNotContainKeys("mail.host", "jetty.keystore");
    try (InProcessServer server = new InProcessServer(folder, settings().toArray(String[]::new))) {
      Client client = new Client(server.http(), "azkaban", "azkaban");
      assertThat(
              client
                  .start(client.project(ProjectFiles.of("a.job", "type=etl")), "a")
                  .ends("SUCCEEDED")
                  .output("a"))
          .contains("berlin");
    }
  }

  @Test
  void aRepeatKeepsWhatWasChangedInTheHome() throws Exception {
    importFrom(0, stock);
    List<String> first = settings();
    importFrom(0, stock);
    assertThat(settings()).isEqualTo(first);

    String report =
        importFrom(
            1,
            stock
                .file("conf/global.properties", "site=paris")
                .file("conf/azkaban.properties", SETTINGS.replace("=Test", "=Other")));

    assertThat(report)
        .contains(
            "PROBLEM: The home already has another conf/global.properties",
            "already sets azkaban.name to another value");
    assertThat(settings()).isEqualTo(first);
    assertThat(home().resolve("conf/global.properties")).hasContent("site=berlin");
  }

  @Test
  void whatWouldKeepTheServerFromStartingIsLeftOut() throws Exception {
    String report =
        importFrom(
            1,
            stock
                .file(
                    "conf/azkaban.properties",
                    SETTINGS
                            .replace("jetty.use.ssl=false", "mail.port=many")
                            .replace("conf/global", "conf/missing")
                        + "execute.as.user=true")
                .file("conf/azkaban-users.xml", "<azkaban-users>")
                .file("plugins/jobtypes/commonprivate.properties", "execute.as.user=true")
                .file(
                    "plugins/jobtypes/gobblin/private.properties",
                    "jobtype.class=org.example.GobblinJob"));

    assertThat(report.lines().filter(line -> line.startsWith("PROBLEM")))
        .satisfiesExactly(
            line -> assertThat(line).contains("mail.port must be a whole number"),
            line -> assertThat(line).contains("execute.as.user is not copied"),
            line -> assertThat(line).contains("executor.global.properties", "missing.properties"),
            line -> assertThat(line).contains("jetty.keystore"),
            line -> assertThat(line).contains("azkaban-users.xml:1:"),
            line -> assertThat(line).contains("TLS is left off"),
            line -> assertThat(line).contains("gobblin will not run", "org.example.GobblinJob"),
            line ->
                assertThat(line).contains("commonprivate.properties sets execute.as.user=true"));
    new InProcessServer(folder, settings().toArray(String[]::new)).close();
  }

  @Test
  void aWebServerAndAnExecutorAreMerged() throws Exception {
    Path executor =
        ProjectFiles.of(
                "conf/azkaban.properties",
                "default.timezone.id=UTC\nexecutor.global.properties=conf/global.properties")
            .file("conf/global.properties", "site=executor")
            .writeTo(folder.resolve("executor"));
    Files.copy(
        SelfSignedCertificate.create(folder).keyStore(),
        Files.createDirectory(folder.resolve("azkaban")).resolve("keystore"));

    String report =
        importFrom(
            0,
            stock.file("conf/azkaban.properties", SETTINGS.replace("jetty.use.ssl=false", "")),
            "--installation",
            executor);

    assertThat(report).contains("The installations differ in default.timezone.id");
    assertThat(settings())
        .contains(
            "default.timezone.id=America/Los_Angeles",
            "jetty.use.ssl=true",
            "jetty.keystore=conf/keystore");
    assertThat(home().resolve("conf/global.properties")).hasContent("site=executor");
  }

  @Test
  void aFolderThatIsNoInstallationChangesNothing() throws Exception {
    assertThat(importFrom(2, stock, "--installation", folder.resolve("azkaban/conf")))
        .contains("has no conf/azkaban.properties");
    assertThat(home()).doesNotExist();
  }

  @Test
  void aMisspeltFolderOfJobTypesIsAProblem() throws Exception {
    assertThat(
            importFrom(
                1,
                stock
                    .file("plugins/jobtypes/common.properties", "")
                    .file("conf/azkaban.properties", "azkaban.jobtype.plugin.dir=plugins/jobtype")))
        .containsPattern(
            "PROBLEM: .*plugins/jobtype as the folder of job types, but it does not exist");
  }
}
