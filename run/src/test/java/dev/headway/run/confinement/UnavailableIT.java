package dev.headway.run.confinement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Machines that forbid namespaces, as a container does, and that have no Landlock either. */
@Thorough
class UnavailableIT {
  /**
   * Executes a command under a seccomp filter that fails one or two system calls with EPERM. The
   * numbers of prctl and unshare depend on the processor, and that of Landlock's first call does
   * not.
   */
  private static final String FILTER =
      """
      my ($prctl, $one, $two) = map { 0 + shift } 1 .. 3;
      my $filter = pack '(SCCL)*', 0x20, 0, 0, 0, 0x15, 2, 0, $one, 0x15, 1, 0, $two, 6, 0, 0, 0x7fff0000, 6, 0, 0, 0x50001;
      syscall($prctl, 38, 1, 0, 0, 0) == 0 && syscall($prctl, 22, 2, pack('Sx6P', 5, $filter)) == 0 or die $!;
      exec @ARGV;
      """;

  private static final boolean IS_X86 = System.getProperty("os.arch").equals("amd64");
  private static final String UNSHARE = IS_X86 ? "272" : "97";
  private static final String LANDLOCK = "444";

  @TempDir Path folder;

  private Server barring(String one, String two) throws Exception {
    Prerequisites.require("perl");
    Prerequisites.require("Linux", System.getProperty("os.name").equals("Linux"));
    return new Server(folder)
        .startedBy(
            List.of(
                "perl",
                "-e",
                FILTER,
                IS_X86 ? "157" : "167",
                one,
                two,
                Headway.LAUNCHER.toString()));
  }

  private Headway.Result cli(Server server, String user, Rest rest, Object... arguments)
      throws Exception {
    try (Headway command =
        Headway.start(
            folder,
            Map.of("HEADWAY_URL", server.http().url(), "HEADWAY_TOKEN", rest.newToken(user)),
            arguments)) {
      return command.finish();
    }
  }

  @Test
  void whereNamespacesAreBarredLandlockIsTaken() throws Exception {
    try (Server server = barring(UNSHARE, UNSHARE).start()) {
      String workers = cli(server, "admin", server.rest(), "workers").out();
      Prerequisites.require("Landlock", !workers.contains("Landlock is not available"));

      assertThat(workers)
          .contains("landlock", "cannot make new files directly in", folder.toString());
    }
  }

  @Test
  void withNeitherOnlyTheWorkOfAdminsAndTrustedProjectsRun() throws Exception {
    try (Server server = barring(UNSHARE, LANDLOCK).start()) {
      Rest admin = server.rest();
      Rest bob = admin.newUser("bob");
      assertThat(cli(server, "admin", admin, "workers").out())
          .contains(
              "unavailable",
              "what admins uploaded and started",
              "Namespaces are not allowed",
              "Landlock is not available");
      String own = admin.newProject(ProjectFiles.script("true"));
      admin.awaitStatus(admin.submit(own, "job", "{}"), "SUCCEEDED");

      admin.put("/projects/" + own + "/users/bob", "{'rights': ['READ', 'WRITE', 'EXECUTE']}");
      awaitRefusal(server, bob.submit(own, "job", "{}"), "bob, who started the run")
          .cancel()
          .ends("KILLED");
      bob.put("/projects/" + own + "/secrets/key", "{'value': 'dummy'}");
      awaitRefusal(server, admin.submit(own, "job", "{}"), "bob, who set a secret")
          .cancel()
          .ends("KILLED");
      bob.delete("/projects/" + own + "/secrets/key");
      bob.put(
          "/projects/" + own + "/flows/job/jobs/job/override",
          "{'properties': {'type': 'command', 'command': 'false'}}");
      awaitRefusal(server, admin.submit(own, "job", "{}"), "bob, who overrode")
          .cancel()
          .ends("KILLED");

      String theirs = bob.newProject(ProjectFiles.script("echo >" + folder.resolve("ran")));
      Run waiting =
          awaitRefusal(server, admin.submit(theirs, "job", "{}"), "bob, who uploaded the project");
      assertThat(waiting.reason("job"))
          .contains(
              "user namespaces",
              "execute.as.user",
              "headway trust " + theirs,
              "headway.confinement=off");
      assertThat(cli(server, "bob", bob, "trust", theirs).exitCode()).isNotZero();
      assertThat(folder.resolve("ran")).doesNotExist();

      assertThat(cli(server, "admin", admin, "trust", theirs).exitCode()).isZero();
      waiting.ends("SUCCEEDED");
      assertThat(cli(server, "admin", admin, "projects").out()).contains("Trusted");
      assertThat(admin.get("/projects/" + theirs + "/audit").body())
          .contains("Trusted the project");

      assertThat(cli(server, "admin", admin, "trust", theirs, "--revoke").exitCode()).isZero();
      waiting = awaitRefusal(server, bob.submit(theirs, "job", "{}"), "bob");
      server.stop();
      waiting.on(server.withSettings("headway.confinement=off").start().client()).ends("SUCCEEDED");
    }
  }

  private static Run awaitRefusal(Server server, String path, String why) throws Exception {
    Run run = new Run(server.client(), Long.parseLong(path.replaceAll("\\D", "")));
    Await.await()
        .untilAsserted(
            () -> assertThat(run.reason("job")).contains("a worker that can confine jobs", why));
    return run;
  }

  @Test
  void aSettingThatIsMistypedOrWouldShowTheServersFilesIsRefused() throws Exception {
    Map<String, String> causes =
        Map.of(
            "headway.confinement=of", "must be auto, namespaces, landlock or off",
            "headway.confinement.readable=conf", "holds the server's own files",
            "headway.confinement.writable=tabels", "does not exist");
    for (Map.Entry<String, String> cause : causes.entrySet()) {
      Path home = new Server(folder).withSettings(cause.getKey()).home();

      assertThat(Headway.run(folder, "server", "--home", home, "--port", 0).errors())
          .contains(cause.getValue());
    }
  }
}
