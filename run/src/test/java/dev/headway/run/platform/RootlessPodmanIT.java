package dev.headway.run.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.ProjectFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Podman under an ordinary account, which is how it is usually installed. */
@Thorough
class RootlessPodmanIT {
  private static final String SCRIPT =
      """
      echo nobody:200000:65536 >ids
      mount --bind ids /etc/subuid
      mount --bind ids /etc/subgid
      cp -r "$1" /run/headway
      mkdir -p /run/account/home/conf /run/account/session
      cp -r project containers.conf /run/account
      cp "$2" /run/account/image.tar
      cd /run/account
      echo headway.container.options=--network=none >home/conf/headway.properties
      chown -R 65534:65534 .
      # Podman leaves a process behind, which ends with the namespace.
      unshare --net --pid --fork --mount-proc setpriv --reuid 65534 --regid 65534 --clear-groups \\
        env -i PATH=/usr/bin:/bin:/usr/sbin HOME=$PWD XDG_RUNTIME_DIR=$PWD/session TMPDIR=$PWD CONTAINERS_CONF=$PWD/containers.conf \\
        sh -c 'podman import image.tar localhost/tools:1; /run/headway/bin/headway run project --home home 2>&1; echo left: $(podman ps -aq).'
      """;

  @Test
  void filesBelongToTheAccountAndALimitThatCannotBeEnforcedFailsTheJob(@TempDir Path folder)
      throws Exception {
    Prerequisites.require("podman");
    Prerequisites.require("newuidmap");
    Files.writeString(folder.resolve("containers.conf"), ContainerHost.PODMAN_SETTINGS);
    String image = "headway.image=" + ImageContract.IMAGE;
    new ProjectFiles()
        .job("boxed", "touch made", image)
        .job("plain", "stat -c 'owner %u' made", "dependencies=boxed")
        .job("limited", "true", image, "headway.memory=64m", "dependencies=plain")
        .writeTo(folder.resolve("project"));

    try (Sandbox sandbox = new Sandbox(folder, Sandbox.Kind.MOUNTS)) {
      assertThat(
              sandbox.run(
                  Map.of(),
                  SCRIPT,
                  Headway.LAUNCHER.getParent().getParent().toRealPath(),
                  sandbox.rootFileSystem()))
          .contains("owner 65534", "limited - FAILED", "cannot enforce headway.memory", "left: .");
    }
  }
}
