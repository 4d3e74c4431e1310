package dev.headway.run.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Small file systems that can be filled, in a mount namespace that outlasts the programs on them.
 */
public final class SmallDisks implements AutoCloseable {
  private static final String SET_UP =
      "for disk; do mkdir -p \"$disk\" && mount -t tmpfs -o size=$0m tmpfs \"$disk\" || exit; done; echo ready; exec cat";

  private final Process holder;

  /** Without root the test is skipped, or fails in CI. */
  public SmallDisks(int megabytes, List<Path> disks) throws Exception {
    Prerequisites.require("root", System.getProperty("user.name").equals("root"));
    Prerequisites.require("nsenter");
    List<String> command =
        new ArrayList<>(List.of("unshare", "-m", "sh", "-c", SET_UP, String.valueOf(megabytes)));
    disks.forEach(disk -> command.add(disk.toString()));
    holder = new ProcessBuilder(command).redirectErrorStream(true).start();
    assertThat(holder.inputReader(UTF_8).readLine()).isEqualTo("ready");
  }

  /** Returns the command that starts Headway inside the namespace. */
  public List<String> launcher() {
    return launcher(Map.of());
  }

  /** Returns the same command, with variables that are set only inside the namespace. */
  public List<String> launcher(Map<String, String> variables) {
    List<String> words = inside("env");
    variables.forEach((name, value) -> words.add(name + "=" + value));
    words.add(Headway.LAUNCHER.toString());
    return words;
  }

  private List<String> inside(String... command) {
    List<String> words =
        new ArrayList<>(List.of("nsenter", "-t", Long.toString(holder.pid()), "-m"));
    words.addAll(List.of(command));
    return words;
  }

  /** Returns the path by which the test reaches a file on one of the small disks. */
  public Path outside(Path path) {
    return Path.of("/proc/" + holder.pid() + "/root" + path);
  }

  /** Mounts an empty read-only folder over the given one, inside the namespace only. */
  public void cover(Path folder) throws Exception {
    Process mount =
        new ProcessBuilder(inside("mount", "-t", "tmpfs", "-o", "ro", "tmpfs", folder.toString()))
            .start();
    assertThat(mount.waitFor()).isZero();
  }

  /** Fills the disk completely. */
  public void fill(Path disk) throws Exception {
    Process cat =
        new ProcessBuilder("cat", "/dev/zero")
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(outside(disk).resolve("ballast").toFile()))
            .start();
    assertThat(cat.errorReader(UTF_8).readLine()).contains("No space");
  }

  public void free(Path disk) throws IOException {
    Files.delete(outside(disk).resolve("ballast"));
  }

  @Override
  public void close() {
    holder.destroyForcibly();
  }
}
