package dev.headway.run.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.SharedServer;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.ProjectFiles;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedServer.class)
class ServerCommandIT {
  @TempDir Path folder;

  @Test
  void itListensOnLoopbackAndRefusesASecondServerOnItsHome(Server server) throws Exception {
    Headway.Result second = Headway.run(folder, "server", "--home", server.home(), "--port", 0);

    assertThat(second.exitCode()).isEqualTo(1);
    assertThat(second.errors())
        .contains("Another Headway server or worker, process " + server.process().pid());
    assertThat(server.http().url()).startsWith("http://127.0.0.1:");
    server.client().start(ProjectFiles.script("true"), "job").ends("SUCCEEDED");
  }

  @Test
  void aPortInUseIsExplained(Server server) throws Exception {
    int port = URI.create(server.http().url()).getPort();
    Headway.Result result = Headway.run(folder, "server", "--port", port);
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.errors()).contains("cannot listen on port " + port, "--port");
  }

  @Test
  void aGeneratedPasswordIsPrintedOnceAndStoredOnlyAsAHash() throws Exception {
    try (Server server = new Server(folder).withVariable("HEADWAY_ADMIN_PASSWORD", "").start()) {
      Matcher printed = Pattern.compile("shown only once: (\\S+)").matcher(server.stop().errors());
      assertThat(printed.find()).isTrue();
      String password = printed.group(1);

      new Client(server.start().http(), password).create();
      assertThat(server.process().errors()).doesNotContain("password");
      try (Stream<Path> files = Files.walk(server.home())) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          assertThat(Files.readString(file, ISO_8859_1)).as("%s", file).doesNotContain(password);
        }
      }
    }
  }

  @Test
  void aBadSettingIsNamed() throws Exception {
    Path home = new Server(folder).withSettings("headway.kill.grace=soon").home();
    assertThat(Headway.run(folder, "server", "--home", home, "--port", 0).errors())
        .isEqualTo(
            "headway: The setting headway.kill.grace must be a duration such as 90s or 10m, not 'soon'.\n");
  }

  @Test
  void aDamagedDatabaseIsNamedAndLeftAlone() throws Exception {
    String rubbish = "This is no database. ".repeat(100);
    Path file =
        ProjectFiles.of("store/headway.db", rubbish)
            .writeTo(folder.resolve("home"))
            .resolve("store/headway.db");
    Headway.Result result = Headway.run(folder, "server", "--home", "home", "--port", 0);
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.errors()).startsWith("headway: Headway cannot open " + file).hasLineCount(1);
    assertThat(file).hasContent(rubbish);
  }

  @Test
  void theBndrunLaunchesAServerThatRunsJobs() throws Exception {
    String jar = Path.of("target/headway.jar").toAbsolutePath().toString();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        List.of(java, "-Djava.io.tmpdir=" + folder, "-jar", jar, "server", "--port", "0");
    try (Headway process =
        new Headway(folder, Map.of("HEADWAY_ADMIN_PASSWORD", "from an IDE"), command)) {
      Client client = new Client(Server.awaitReady(process), "from an IDE");
      assertThat(
              client
                  .start(ProjectFiles.script("echo hello"), "job")
                  .ends("SUCCEEDED")
                  .output("job"))
          .containsExactly("hello");
    }
  }

  @Test
  void noToolCanOpenASocketIntoTheServersJvmForJobsToUse() throws Exception {
    try (Server server = new Server(folder).start();
        Headway jcmd =
            new Headway(
                folder,
                Map.of(),
                List.of(
                    System.getProperty("java.home") + "/bin/jcmd",
                    "-J-Dsun.tools.attach.attachTimeout=500",
                    "" + server.process().pid(),
                    "VM.version"))) {
      assertThat(jcmd.finishEngine().exitCode()).isNotZero();
      assertThat(Path.of("/tmp/.java_pid" + server.process().pid())).doesNotExist();
    }
  }
}
