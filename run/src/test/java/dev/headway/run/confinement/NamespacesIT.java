package dev.headway.run.confinement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class NamespacesIT extends ConfinementContract {
  NamespacesIT() {
    super("namespaces", false);
  }

  @Test
  void aJobCanStopADaemonThatAnEarlierRunOfItsProjectLeft() throws Exception {
    Path pid = site.data.resolve("daemon");
    ProjectFiles files =
        ProjectFiles.script(
            "if [ -e %1$s ]; then kill $(cat %1$s); else setsid sleep 600 & echo $! >%1$s; fi"
                .formatted(pid));
    String project = site.server.client().project(files);
    site.server.client().start(project, "job").ends("SUCCEEDED");
    String daemon = Await.awaitLines(pid, 1).get(0);

    assertThat(run(files).ends("FAILED").reason("job")).contains("1");
    assertThat(Processes.isAlive(daemon)).isTrue();
    site.server.client().start(project, "job").ends("SUCCEEDED");
    Await.await().until(() -> !Processes.isAlive(daemon));
  }

  @Test
  void theStartUpFilesThatItMakesLeaveALoginAsItWas() throws Exception {
    Files.writeString(site.folder.resolve("dotfiles/profile"), "GREETING=hello\n");

    assertThat(worked(new Probes().add("profile", "bash -lc '[ $GREETING = hello ]'")))
        .containsExactly("profile");
    assertThat(site.folder.resolve(".bash_profile")).exists();
  }

  @Test
  void sshTakesAConfigurationThatIncludesAFileOfRoots() throws Exception {
    Prerequisites.require("ssh");
    Prerequisites.require("root", ConfinedServer.IS_ROOT);
    Path included = site.write("system/10-site.conf", "Port 2222\n");
    site.write(".ssh/config", "Include " + included.getParent() + "/*.conf\n");

    assertThat(
            run(ProjectFiles.script("ssh -TG -F ~/.ssh/config example | grep ^port"))
                .ends("SUCCEEDED")
                .output("job"))
        .containsExactly("port 2222");
  }
}
