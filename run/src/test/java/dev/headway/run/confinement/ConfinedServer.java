package dev.headway.run.confinement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.io.Folders;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A server surrounded by dummy secrets. Its account owns the installation, the engine cache and the
 * account's folder, so only confinement keeps a job from them.
 */
final class ConfinedServer implements AutoCloseable {
  static final String SECRET = "dummy-secret-of-the-test";
  static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  /**
   * The account "daemon". In a user namespace, the files of all others seem to be those of
   * "nobody".
   */
  private static final String ORDINARY = "1";

  /** Not in /tmp, which Landlock would then have to close to new files. */
  final Path folder = Files.createTempDirectory(Path.of("/var/tmp"), "headway-test-");

  final Server server = new Server(folder);
  final Path data = Files.createDirectory(folder.resolve("data"));
  final Path installation = folder.resolve("headway");
  final Path engines = folder.resolve("cache/headway/engines");
  private final List<String> launcher = new ArrayList<>();
  private final boolean changesAccount;

  ConfinedServer(boolean asRoot, String... settings) throws Exception {
    if (asRoot && !IS_ROOT) {
      close();
    }
    Prerequisites.require("root", IS_ROOT || !asRoot);
    changesAccount = IS_ROOT && !asRoot;
    run("cp", "-r", Headway.LAUNCHER.getParent().getParent().toString(), installation.toString());
    for (String name :
        List.of(
            ".bashrc",
            "dotfiles/profile",
            ".ssh/authorized_keys",
            "tools/tool",
            "cache/headway/engines/e/engine.jar")) {
      write(name, "# dummy\n");
    }
    Files.createSymbolicLink(folder.resolve(".profile"), Path.of("dotfiles/profile"));
    write(".docker/config.json", SECRET);
    write(".headway/login.json", "{\"token\": \"" + SECRET + "\"}");
    write("cache/headway/tmp/headway-run-1/secret", SECRET);
    write(".cache/headway/tmp/headway-run-2/secret", SECRET);
    write("etc/users.xml", "<azkaban-users/>");
    write("etc/other.conf", "for all");
    Files.createDirectory(folder.resolve("tmp"));
    server.withSettings(
        Stream.concat(
                Stream.of(
                    "headway.kill.grace=1s",
                    "jetty.password=" + SECRET,
                    "user.manager.xml.file=../etc/users.xml"),
                Stream.of(settings))
            .toArray(String[]::new));
    server.withVariable("XDG_CACHE_HOME", folder.resolve("cache").toString());
    server.withVariable("PATH", folder.resolve("tools") + ":/usr/bin:/bin");
    if (IS_ROOT) {
      // A /run of its own, in which a test can put stand-ins for the machine's sockets.
      launcher.addAll(
          List.of("unshare", "-m", "sh", "-c", "mount -t tmpfs tmpfs /run && exec \"$@\"", "sh"));
    }
    if (changesAccount) {
      launcher.addAll(
          List.of("setpriv", "--reuid", ORDINARY, "--regid", ORDINARY, "--clear-groups"));
    }
    launcher.add(installation.resolve("bin/headway").toString());
  }

  Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  Server start() throws Exception {
    if (changesAccount) {
      run("chown", "-hR", ORDINARY + ":" + ORDINARY, folder.toString());
    }
    return server.startedBy(launcher).start();
  }

  private static void run(String... command) throws Exception {
    assertThat(new ProcessBuilder(command).inheritIO().start().waitFor()).isZero();
  }

  @Override
  public void close() throws IOException {
    server.close();
    Await.await().ignoreExceptions().untilAsserted(() -> Folders.deleteRecursively(folder));
  }
}
