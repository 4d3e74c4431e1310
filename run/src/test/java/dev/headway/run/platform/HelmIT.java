package dev.headway.run.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.FakeProgram;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Postgres;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the Dockerfile and installs the chart, with the commands of the guide. */
@Thorough
class HelmIT {
  private static final String DATABASE =
      """
      mkdir -m 777 /run/database
      cd /run/database
      as() { setpriv --reuid 65534 --regid 65534 --clear-groups "$@"; }
      echo "$2" >password
      as "$1/initdb" -D data -U headway --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync
      echo 'host all all all scram-sha-256' >>data/pg_hba.conf
      as "$1/pg_ctl" -D data -l log -o "-h $3 -k . -c fsync=off" start
      """;

  @TempDir Path folder;

  @Test
  void theGuideInstallsASiteThatSurvivesItsOwnPodsAndHasTheLeastRights() throws Exception {
    Prerequisites.require("helm");
    Prerequisites.require("PostgreSQL", Postgres.isInstalled());
    try (Cluster cluster = new Cluster(folder)) {
      cluster.start().addVolume("headway-worker");
      cluster.run(
          DATABASE, Postgres.binaries().orElseThrow(), "the database's", Sandbox.NODE_ADDRESS);
      cluster.run("kubectl label namespace default pod-security.kubernetes.io/enforce=restricted");
      cluster.builder.run(
          "podman import --change 'ENV PATH=/usr/bin:/bin' \"$1\" localhost/base:1",
          cluster.builder.sandbox.rootFileSystem("bash", "java"));
      Path release = folder.resolve("release");
      Sandbox.succeed(
          folder,
          Map.of(),
          List.of(
              "cp",
              "-r",
              Headway.LAUNCHER.getParent().getParent().toRealPath().toString(),
              release.toString()));
      // There is no registry, so a push goes straight to the node.
      FakeProgram.write(
          release.resolve("bin/docker"),
          """
          if [ "$1" = push ]; then shift; %s; exit; fi
          shift
          exec %s podman build --build-arg BASE=localhost/base:1 --layers=false --network host --isolation chroot "$@"
          """
              .formatted(
                  cluster.loadScript(), Cluster.quoted(cluster.builder.sandbox.enter(release))));
      Map<String, String> variables = new HashMap<>(cluster.builder.variables);
      variables.putAll(cluster.variables);
      variables.putAll(
          Map.of(
              "DB_PASSWORD",
              "the database's",
              "HEADWAY_ADMIN_PASSWORD",
              Server.PASSWORD,
              "no_proxy",
              "*"));

      String output =
          new Guide(
                  "run-on-kubernetes",
                  Map.of(
                      "registry.example.org",
                      "localhost",
                      "db.example.org/headway",
                      Sandbox.NODE_ADDRESS + "/postgres"))
              .run("sh kubernetes", release, variables, cluster.sandbox::inNetwork);

      assertThat(output).contains("120 rows for reports");
      assertThat(
              cluster
                  .run(
                      "helm template \"$1/deploy/helm\" --values \"$1/site.yaml\" --set 'imagePullSecrets={private}'",
                      release)
                  .lines()
                  .filter(line -> line.matches(" *(default|reports).yaml: .*")))
          .hasSize(2)
          .allMatch(template -> template.contains("imagePullSecrets:\\n  - name: private"));
      assertThat(
              cluster
                  .run(
                      """
          for request in 'get secrets' 'list secrets' 'create pods --subresource exec' 'patch pods' 'create pods -n kube-system'; do
            kubectl auth can-i $request --as system:serviceaccount:default:headway-worker || true
          done
          kubectl auth can-i list pods --as system:serviceaccount:default:headway-server || true
          """)
                  .lines())
          .hasSize(6)
          .containsOnly("no");
      aRunThatSharesFilesOutlivesTheWorkerAndBothServers(cluster);
    }
  }

  private void aRunThatSharesFilesOutlivesTheWorkerAndBothServers(Cluster cluster)
      throws Exception {
    Path project =
        new ProjectFiles()
            .job("write", "echo once >> file; until [ -e go ]; do sleep 0.2; done")
            .job("read", "cat file; ls ..", "dependencies=write")
            .writeTo(folder.resolve("shared"));

    String output =
        cluster.run(
            """
        PATH=$1:$PATH
        export HEADWAY_URL=http://$(kubectl get service headway -o jsonpath={.spec.clusterIP}):8081
        echo "$2" | headway login >/dev/null
        headway upload "$3" >/dev/null
        headway submit shared >/dev/null
        until [ -e headway-worker/worker/projects/*/runs/2-*/file ]; do sleep 0.2; done
        kubectl delete pod headway-server-0 headway-worker-0 >/dev/null
        kubectl wait --for create pod/headway-server-0 >/dev/null
        kubectl wait --for condition=Ready pod/headway-server-0 --timeout 2m >/dev/null
        kubectl delete pod headway-server-1 >/dev/null
        touch "$(echo headway-worker/worker/projects/*/runs/2-*)/go"
        until headway status 2 | head -n 1 | grep -E 'SUCCEEDED|FAILED' >&2; do sleep 1; done
        headway logs 2 read
        """,
            Headway.LAUNCHER.getParent(),
            Server.PASSWORD,
            project);

    assertThat(output)
        .containsOnlyOnce("once")
        .containsPattern("(?m)2-\\d+$")
        .doesNotContainPattern("(?m)\\b1-\\d+$");
    Await.await().until(cluster::remains, List::isEmpty);
  }
}
