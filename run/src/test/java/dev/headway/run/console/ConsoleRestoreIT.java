package dev.headway.run.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import dev.headway.internal.io.Folders;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.ProjectFiles;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

@Thorough
class ConsoleRestoreIT extends ConsoleFixture {
  @Test
  void anAdminDecidesWhatRunsAgainAfterARestore() throws Exception {
    String project = admin.newProject(new ProjectFiles().job("a", "true").job("b", "true"));
    admin.put("/admission", "{'isOpen': false}");
    String kept = admin.submit(project, "a", "{}");
    String abandoned = admin.submit(project, "b", "{}");
    String port = String.valueOf(URI.create(server.http().url()).getPort());
    server.stop();
    Path backup = folder.resolve("backup.zip");
    Headway.run(folder, "backup", backup, "--home", server.home());
    Folders.deleteRecursively(server.home().resolve("store"));
    Headway.run(folder, "restore", backup, "--home", server.home());
    server.start("--port", port);
    admin.put("/admission", "{'isOpen': true}");

    logIn("/");
    assertThat(viewer.content()).containsText("restored from a backup");
    viewer.link("Admin").click();
    assertThat(viewer.content()).containsText("These jobs had not ended: b.");
    viewer.button("Rerun").first().click();
    assertThat(viewer.content()).containsText("Will rerun");
    viewer.button("Abandon the rest").click();
    viewer.confirm("Abandon the rest");

    assertThat(viewer.content()).not().containsText("In doubt");
    admin.awaitStatus(kept, "SUCCEEDED");
    admin.awaitStatus(abandoned, "KILLED");
  }
}
