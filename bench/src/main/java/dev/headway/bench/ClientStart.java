package dev.headway.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/**
 * Times {@code headway runs}, the help and {@code headway run} of one job, beside a Java program
 * that does nothing.
 */
public final class ClientStart {
  private static final int ROUNDS = 15;

  private static final String EMPTY = "An empty Java program";

  private ClientStart() {}

  /** The program that does nothing. */
  public static final class Empty {
    private Empty() {}

    public static void main(String[] arguments) {}
  }

  /** The argument is the checkout. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path checkout = Path.of(arguments[0]);
    Path folder = Files.createTempDirectory("headway-bench-");
    String headway = Commands.launcher(checkout);
    String home = "--home=" + folder.resolve("client");
    String java = System.getProperty("java.home") + "/bin/java";
    String classes = checkout.resolve("bench/target/unchecked/classes").toString();
    Path project = Files.createDirectory(folder.resolve("project"));
    Files.writeString(project.resolve("job.job"), "type=command\ncommand=true\n");
    Map<String, String[]> commands = new LinkedHashMap<>();
    commands.put(EMPTY, new String[] {java, "-cp", classes, Empty.class.getName()});
    commands.put("headway runs", new String[] {headway, "runs", home});
    commands.put("headway --help", new String[] {headway, "--help"});
    commands.put("headway run of one job", new String[] {headway, "run", project.toString(), home});
    Map<String, List<Double>> millis = new LinkedHashMap<>();
    try (Server server = new Server(checkout, folder)) {
      Commands.output(new ProcessBuilder(headway, "login", server.url(), home), Server.PASSWORD);
      for (int round = 0; round < ROUNDS; round++) {
        for (Map.Entry<String, String[]> command : commands.entrySet()) {
          millis
              .computeIfAbsent(command.getKey(), any -> new ArrayList<>())
              .add(1000 * Commands.seconds(command.getValue()));
        }
      }
    }
    double empty = Samples.of(requireNonNull(millis.get(EMPTY))).percentile(0.5);
    millis.forEach(
        (name, times) ->
            System.out.printf(
                Locale.ROOT,
                "%s: %s ms, or %.1f times the empty program%n",
                name,
                Samples.of(times).summary(),
                Samples.of(times).percentile(0.5) / empty));
    PathUtils.deleteDirectory(folder);
  }
}
