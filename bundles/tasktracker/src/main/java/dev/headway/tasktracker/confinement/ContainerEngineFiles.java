package dev.headway.tasktracker.confinement;

import dev.headway.core.Settings;
import dev.headway.internal.io.Programs;
import dev.headway.internal.settings.ContainerSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The files of Podman and Docker. The worker runs the engine without confinement, so a job that
 * could change them could choose what it runs.
 */
record ContainerEngineFiles(Path accountHome, int uid, boolean hasPodman, boolean hasDocker) {

  static ContainerEngineFiles of(Settings settings, Path accountHome, int uid) {
    String engine = ContainerSettings.ENGINE.from(settings).orElse("");
    return new ContainerEngineFiles(
        accountHome,
        uid,
        engine.contains("podman") || Programs.find("podman").isPresent(),
        engine.contains("docker") || Programs.find("docker").isPresent());
  }

  /** The settings and plug-ins, which jobs may read. */
  Stream<Path> configuration() {
    Path config = variable("XDG_CONFIG_HOME", accountHome.resolve(".config"));
    return Stream.concat(
        hasPodman ? Stream.of(config.resolve("containers"), config.resolve("cni")) : Stream.empty(),
        hasDocker
            ? Stream.of(variable("DOCKER_CONFIG", accountHome.resolve(".docker")))
            : Stream.empty());
  }

  /** The passwords for registries, with which a job might replace another project's image. */
  Stream<Path> logins() {
    return Stream.of(
            variable("DOCKER_CONFIG", accountHome.resolve(".docker")).resolve("config.json"),
            variable(
                "REGISTRY_AUTH_FILE",
                variable("XDG_CONFIG_HOME", accountHome.resolve(".config"))
                    .resolve("containers/auth.json")))
        .filter(any -> hasPodman || hasDocker);
  }

  /** The images and the containers of every project. */
  Stream<Path> storage() {
    Stream<Path> podman =
        uid == 0
            ? Stream.of(
                    "/var/lib/containers",
                    "/run/containers",
                    "/run/libpod",
                    "/run/runc",
                    "/run/crun")
                .map(Path::of)
            : Stream.concat(
                Stream.of(
                    variable("XDG_DATA_HOME", accountHome.resolve(".local/share"))
                        .resolve("containers")),
                Stream.of("containers", "libpod", "runc", "crun")
                    .map(Path.of("/run/user/" + uid)::resolve)
                    .filter(path -> Files.exists(path.resolveSibling("."))));
    return Stream.concat(
        podman.filter(any -> hasPodman),
        Stream.of("/var/lib/docker", "/run/docker")
            .map(Path::of)
            .filter(path -> uid == 0 && Files.exists(path)));
  }

  /** Where Podman keeps its state if the account has no login session. */
  Stream<Path> stateInTmp() {
    return Stream.of("/tmp/podman-run-", "/tmp/containers-user-", "/tmp/storage-run-")
        .map(prefix -> Path.of(prefix + uid))
        .filter(any -> hasPodman && uid != 0);
  }

  private static Path variable(String name, Path otherwise) {
    return Optional.ofNullable(System.getenv(name))
        .map(Path::of)
        .filter(Path::isAbsolute)
        .orElse(otherwise);
  }
}
