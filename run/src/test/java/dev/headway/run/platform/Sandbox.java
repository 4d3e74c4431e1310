package dev.headway.run.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.io.Folders;
import dev.headway.run.harness.Headway;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Namespaces in which a container engine or a cluster touches neither the machine's files nor its
 * settings.
 */
final class Sandbox implements AutoCloseable {
  static final Path SCRIPTS = Path.of("src/test/platforms").toAbsolutePath();
  static final String NODE_ADDRESS = "10.99.0.1";

  private static final Path CGROUPS = Path.of("/sys/fs/cgroup");

  enum Kind {
    /** The machine's own network and processes are used. */
    MOUNTS,
    MACHINE,
    /** A kubelet leaves the kernel's settings alone only in a user namespace. */
    MACHINE_OF_OTHER_USERS
  }

  /** The cgroup below which its containers must be. */
  final String cgroup = "headway-test-" + UUID.randomUUID();

  private final Path folder;
  private final Kind kind;
  private final Process holder;
  private final ProcessHandle first;

  Sandbox(Path folder, Kind kind) throws Exception {
    Prerequisites.require("root", System.getProperty("user.name").equals("root"));
    for (String program : List.of("unshare", "nsenter", "ip", "runc", "busybox")) {
      Prerequisites.require(program);
    }
    this.folder = Files.createDirectories(folder);
    this.kind = kind;
    List<String> command =
        new ArrayList<>(
            kind == Kind.MACHINE_OF_OTHER_USERS
                ? List.of("unshare", "-U", "sh", "-c", "echo; read _; exec \"$@\"", "sh")
                : List.of());
    command.addAll(List.of("unshare", "-m", "-u", "-i"));
    command.addAll(
        kind == Kind.MOUNTS
            ? List.of()
            : List.of("-n", "-p", "--fork", "--kill-child", "--mount-proc"));
    command.addAll(List.of("sh", SCRIPTS.resolve("sandbox.sh").toString(), folder.toString()));
    command.addAll(kind == Kind.MOUNTS ? List.of() : List.of(NODE_ADDRESS));
    holder = new ProcessBuilder(command).redirectErrorStream(true).start();
    if (kind == Kind.MACHINE_OF_OTHER_USERS) {
      assertThat(holder.inputReader(UTF_8).readLine()).isEmpty();
      for (String map : List.of("uid_map", "gid_map")) {
        Files.writeString(Path.of("/proc/" + holder.pid(), map), "0 0 65536");
      }
      holder.getOutputStream().write('\n');
      holder.getOutputStream().flush();
    }
    String answer = holder.inputReader(UTF_8).readLine();
    Prerequisites.require("namespaces (" + answer + ")", "ready".equals(answer));
    first = kind == Kind.MOUNTS ? holder.toHandle() : holder.children().findFirst().orElseThrow();
    for (Path hierarchy : hierarchies()) {
      Files.createDirectory(hierarchy.resolve(cgroup));
      for (String file : List.of("cpuset.cpus", "cpuset.mems")) {
        if (Files.exists(hierarchy.resolve(file))) {
          Files.write(
              hierarchy.resolve(cgroup).resolve(file), Files.readAllBytes(hierarchy.resolve(file)));
        }
      }
    }
  }

  private static List<Path> hierarchies() {
    return Files.exists(CGROUPS.resolve("cgroup.procs"))
        ? List.of(CGROUPS)
        : Folders.entries(CGROUPS).filter(path -> !Files.isSymbolicLink(path)).toList();
  }

  Path folder() {
    return folder;
  }

  /** Returns the words that run a command inside, in a directory. */
  List<String> enter(Path directory) {
    List<String> words =
        new ArrayList<>(List.of("nsenter", "-t", String.valueOf(first.pid()), "-m", "-u", "-i"));
    words.addAll(kind == Kind.MOUNTS ? List.of() : List.of("-n", "-p"));
    words.addAll(kind == Kind.MACHINE_OF_OTHER_USERS ? List.of("-U") : List.of());
    words.addAll(List.of("env", "--chdir=" + directory));
    return words;
  }

  /**
   * Returns the command line that runs a command with only the network of the sandbox. Its process
   * is the command's own.
   */
  List<String> inNetwork(List<?> command) {
    return Stream.concat(
            Stream.of("nsenter", "-t", String.valueOf(first.pid()), "-n"),
            command.stream().map(Object::toString))
        .toList();
  }

  /** Runs a shell script inside, which must succeed, and returns its output. */
  String run(Map<String, String> environment, String script, Object... arguments) throws Exception {
    List<String> command = new ArrayList<>(enter(folder));
    command.addAll(List.of("sh", "-ec", script, "sh"));
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    return succeed(folder, environment, command).out().strip();
  }

  static Headway.Result succeed(Path folder, Map<String, String> environment, List<String> command)
      throws Exception {
    try (Headway process = new Headway(folder, environment, command)) {
      Headway.Result result = process.finishEngine();
      assertThat(result.exitCode()).as("%s", result).isZero();
      return result;
    }
  }

  /** Returns a tar of an image's files. The parts are those of image.sh. */
  Path rootFileSystem(String... parts) throws Exception {
    Path tar = Files.createTempFile(folder, "image", ".tar");
    succeed(
        folder,
        Map.of(),
        Stream.concat(
                Stream.of("sh", SCRIPTS.resolve("image.sh").toString(), tar.toString()),
                Stream.of(parts))
            .toList());
    return tar;
  }

  @Override
  public void close() throws IOException {
    holder.getOutputStream().close();
    first.destroyForcibly();
    holder.onExit().join();
    for (Path hierarchy : hierarchies()) {
      Await.await().ignoreExceptions().until(() -> remove(hierarchy.resolve(cgroup)));
    }
  }

  /** Kills what is in a cgroup of this sandbox, and removes it. */
  private static boolean remove(Path cgroup) throws IOException {
    for (Path child : Folders.entries(cgroup).filter(Files::isDirectory).toList()) {
      remove(child);
    }
    if (Files.exists(cgroup)) {
      Files.readAllLines(cgroup.resolve("cgroup.procs"))
          .forEach(
              pid ->
                  ProcessHandle.of(Long.parseLong(pid)).ifPresent(ProcessHandle::destroyForcibly));
      Files.delete(cgroup);
    }
    return true;
  }
}
