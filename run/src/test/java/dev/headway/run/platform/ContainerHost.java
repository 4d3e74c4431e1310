package dev.headway.run.platform;

import dev.headway.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A container engine in a sandbox, and the way to run Headway beside it. */
final class ContainerHost implements AutoCloseable {
  /**
   * Podman's usual limits may exceed the machine's, and crun does not work where both versions of
   * cgroups are mounted.
   */
  static final String PODMAN_SETTINGS =
      "[containers]\ndefault_ulimits = ['nofile=4096:4096', 'nproc=4096:4096']\n[engine]\nruntime = 'runc'\ncgroup_manager = 'cgroupfs'\nevents_logger = 'none'\n";

  final Sandbox sandbox;
  final String engine;
  final Map<String, String> variables = new HashMap<>();

  ContainerHost(Path folder, String engine) throws Exception {
    Prerequisites.require(engine.equals("docker") ? "dockerd" : engine);
    Prerequisites.require(engine);
    this.engine = engine;
    this.sandbox =
        new Sandbox(folder, engine.equals("podman") ? Sandbox.Kind.MOUNTS : Sandbox.Kind.MACHINE);
    if (engine.equals("podman")) {
      Path conf = Files.writeString(folder.resolve("containers.conf"), PODMAN_SETTINGS);
      Path registries = Files.writeString(folder.resolve("registries.conf"), "");
      variables.putAll(
          Map.of(
              "CONTAINERS_CONF",
              conf.toString(),
              "CONTAINERS_REGISTRIES_CONF",
              registries.toString()));
    } else {
      variables.put("DOCKER_HOST", "unix://" + folder.resolve("docker.sock"));
      run(
          """
          echo '{}' >daemon.json
          setsid dockerd --config-file daemon.json --host "$DOCKER_HOST" --bridge none --iptables=false --ip-forward=false --ip-masq=false \\
            --cgroup-parent "/$1" --exec-opt native.cgroupdriver=cgroupfs >dockerd.log 2>&1 </dev/null &
          until docker ps >/dev/null 2>&1; do kill -0 $! || { cat dockerd.log; exit 1; }; sleep 0.2; done
          """,
          sandbox.cgroup);
    }
  }

  String run(String script, Object... arguments) throws Exception {
    return sandbox.run(variables, script, arguments);
  }

  /** Adds an image with the parts of image.sh. */
  void addImage(String name, String... parts) throws Exception {
    run(
        "$1 import --change 'ENV FROM_IMAGE=yes' --change 'ENTRYPOINT [\"/bin/false\"]' %s \"$2\" $3"
            .formatted(
                name.equals(ImageContract.IMAGE) && engine.equals("podman")
                    ? "--change 'STOPSIGNAL SIGQUIT'"
                    : ""),
        engine,
        sandbox.rootFileSystem(parts),
        name);
  }

  /** Returns the settings that every Headway needs here. */
  List<String> settings() {
    return List.of(
        "headway.container.options=--network=none --cgroup-parent=/" + sandbox.cgroup,
        engine.equals("podman") ? "" : "headway.container.engine=docker");
  }

  /**
   * Returns the words that run a program where it can reach the engine. Podman's containers are
   * children of its client.
   */
  List<String> beside(Path directory, Object... command) {
    return Stream.concat(
            engine.equals("podman") ? sandbox.enter(directory).stream() : Stream.empty(),
            Stream.of(command).map(Object::toString))
        .toList();
  }

  List<String> containers() throws Exception {
    return run("$1 ps --all --quiet", engine).lines().toList();
  }

  @Override
  public void close() throws IOException {
    try (sandbox) {
      run("$1 ps --all --quiet | xargs -r $1 kill >/dev/null || true", engine);
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}
