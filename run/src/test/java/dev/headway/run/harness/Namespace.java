package dev.headway.run.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A network namespace with only loopback, for servers that insist on listening on every address.
 */
public final class Namespace implements Host, AutoCloseable {
  private static final String SET_UP =
      "ip link set lo up && echo localhost >/proc/sys/kernel/hostname && echo ready && exec cat";

  private final Process holder;
  private final boolean isRoot = System.getProperty("user.name").equals("root");

  /** If the machine does not allow a namespace the test is skipped, or fails in CI. */
  public Namespace() throws Exception {
    for (String program : List.of("unshare", "nsenter", "ip")) {
      Prerequisites.require(program);
    }
    holder =
        new ProcessBuilder("unshare", isRoot ? "-nu" : "-rnu", "sh", "-c", SET_UP)
            .redirectErrorStream(true)
            .start();
    String answer = holder.inputReader(UTF_8).readLine();
    Prerequisites.require(
        "a network namespace, which root can create (" + answer + ")", "ready".equals(answer));
  }

  /** Starts a command inside. Its process is the command's own, so signals reach it. */
  @Override
  public Headway start(Path folder, Map<String, String> environment, List<?> command)
      throws IOException {
    return new Headway(folder, environment, enter(command));
  }

  /** Returns the command line that runs a command inside. */
  public List<String> enter(List<?> command) {
    List<String> entered =
        new ArrayList<>(List.of("nsenter", "-t", Long.toString(holder.pid()), "-n", "-u"));
    entered.addAll(isRoot ? List.of() : List.of("-U", "--preserve-credentials"));
    entered.addAll(List.of("env", "--default-signal"));
    command.forEach(word -> entered.add(word.toString()));
    return entered;
  }

  @Override
  public void close() {
    holder.destroyForcibly();
  }
}
