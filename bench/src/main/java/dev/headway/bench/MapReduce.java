package dev.headway.bench;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;

/**
 * Times Hadoop's stock examples on Headway, on YARN and under the local job runner. Each time is
 * that of the whole client process.
 */
public final class MapReduce {
  static final String JAVA = System.getProperty("java.home") + "/bin/java";

  private static final List<String> FRAMEWORKS = List.of("headway", "local", "yarn");
  private static final int WARM_ROUNDS = 3;
  private static final int WORDS = 50_000;

  /** Stands for the output folder among an example's arguments. */
  private static final String OUTPUT = "OUTPUT";

  private final Path hadoop;
  private final Path examples;
  private final Path folder;
  private final Map<String, String> variables;

  private MapReduce(Path hadoop, Path examples, Path folder, Map<String, String> variables) {
    this.hadoop = hadoop;
    this.examples = examples;
    this.folder = folder;
    this.variables = variables;
  }

  /**
   * Takes the checkout. It fetches the engines, and starts itself again where there is only
   * loopback, since YARN listens on every address.
   */
  public static void main(String[] arguments) throws Exception {
    Path checkout = Path.of(arguments[0]);
    if (arguments.length > 1) {
      compare(checkout, Path.of(arguments[1]), Path.of(arguments[2]));
      return;
    }
    String said =
        output(
            new ProcessBuilder(
                checkout.resolve("headway").toString(), "engines", "install", "hadoop"));
    Path engine = Path.of(said.substring(said.lastIndexOf(" in /") + " in ".length()).strip());
    Path definition = checkout.resolve("run/src/test/engines/yarn");
    Path yarn =
        engine.resolveSibling(
            "test-yarn-"
                + Integer.toHexString(
                    Files.readString(definition.resolve("jars.lock")).hashCode()));
    output(
        new ProcessBuilder(
            JAVA,
            "-jar",
            find(checkout.resolve("bundles/engines/installer/target/unchecked"), "installer-*.jar")
                .toString(),
            "yarn",
            definition.toString(),
            yarn.toString()));
    System.exit(
        new ProcessBuilder(
                "unshare",
                "-rnu",
                "sh",
                "-c",
                "ip link set lo up && echo localhost >/proc/sys/kernel/hostname && exec \"$@\"",
                "sh",
                JAVA,
                "-cp",
                System.getProperty("java.class.path"),
                MapReduce.class.getName(),
                checkout.toString(),
                engine.toString(),
                yarn.toString())
            .inheritIO()
            .start()
            .waitFor());
  }

  private static Path find(Path folder, String pattern) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, pattern)) {
      return files.iterator().next();
    }
  }

  private static String output(ProcessBuilder command) throws IOException, InterruptedException {
    return Commands.output(command, "");
  }

  @SuppressWarnings("try") // The YARN resource is unused in the body: it only has to be running.
  private static void compare(Path checkout, Path engine, Path yarnHome) throws Exception {
    Path folder = Files.createTempDirectory("headway-bench");
    try (OneNodeYarn yarn = new OneNodeYarn(yarnHome, folder.resolve("yarn"));
        Server server = new Server(checkout, folder)) {
      for (String framework : List.of("headway", "local")) {
        OneNodeYarn.writeSettings(
            folder.resolve(framework + "/mapred-site.xml"),
            "mapreduce.framework.name=" + framework,
            "hadoop.tmp.dir=" + folder.resolve("tmp"));
      }
      MapReduce bench =
          new MapReduce(
              engine.resolve("bin/hadoop"),
              find(yarnHome.resolve("jars"), "*mapreduce-examples*"),
              folder,
              Map.of(
                  "HEADWAY_URL",
                  server.url(),
                  "HEADWAY_TOKEN",
                  server
                      .rest("POST", "/users/admin/tokens", Map.of("name", "bench"))
                      .get("token")
                      .getAsString(),
                  "HADOOP_CLASSPATH",
                  checkout
                      .resolve("run/target/unchecked/headway/client/headway-mapreduce.jar")
                      .toString()));
      bench.measureColdPi();
      bench.measure("pi 4 10", WARM_ROUNDS, "pi", "4", "10");
      for (int scale : List.of(1, 10)) {
        int rounds = scale == 1 ? WARM_ROUNDS : 0;
        bench.measure(
            "wordcount of " + 50 * scale + " MB",
            rounds,
            "wordcount",
            bench.text(scale).toString(),
            OUTPUT);
        bench.time("local", "teragen", "-Dmapreduce.job.maps=3", scale + "000000", "rows" + scale);
        bench.measure(
            "terasort of " + scale + "M rows",
            WARM_ROUNDS,
            "terasort",
            "-Dmapreduce.job.reduces=2",
            "rows" + scale,
            OUTPUT);
      }
    }
    PathUtils.deleteDirectory(folder);
  }

  /** Each round has a new project, whose tasks find no warm JVM. */
  private void measureColdPi() throws IOException, InterruptedException {
    List<Double> seconds = new ArrayList<>();
    while (seconds.size() < WARM_ROUNDS) {
      seconds.add(
          time("headway", "pi", "-Dmapreduce.headway.project=cold" + seconds.size(), "4", "10"));
    }
    System.out.println("pi 4 10 on cold workers: " + Samples.of(seconds).summary() + " s");
  }

  /** Four files of words whose frequencies fall off as in Zipf's law. */
  private Path text(int scale) throws IOException {
    Path text = Files.createDirectory(folder.resolve("text" + scale));
    Random random = new Random(1);
    for (int file = 0; file < 4; file++) {
      try (Writer out = Files.newBufferedWriter(text.resolve("part" + file))) {
        for (long size = 0, count = 1; size < 12_500_000L * scale; count++) {
          String word =
              "word" + (int) Math.pow(WORDS, random.nextDouble()) + (count % 12 == 0 ? "\n" : " ");
          out.write(word);
          size += word.length();
        }
      }
    }
    return text;
  }

  /**
   * Alternates between the frameworks. The first round is reported separately. YARN has only that
   * round, because it keeps nothing warm.
   */
  private void measure(String name, int moreRounds, String... example)
      throws IOException, InterruptedException {
    Map<String, List<Double>> times = new LinkedHashMap<>();
    for (int round = 0; round <= moreRounds; round++) {
      for (String framework : round == 0 ? FRAMEWORKS : FRAMEWORKS.subList(0, 2)) {
        // Each job has a new folder, because YARN deletes from it seconds after the job's end. The
        // path is absolute, because YARN looks for terasort's partition file from another
        // directory.
        Path out = folder.resolve("out-" + UUID.randomUUID());
        String[] arguments =
            Stream.of(example)
                .map(word -> word.equals(OUTPUT) ? out.toString() : word)
                .toArray(String[]::new);
        times.computeIfAbsent(framework, any -> new ArrayList<>()).add(time(framework, arguments));
        FileUtils.deleteDirectory(out.toFile());
      }
    }
    times.forEach(
        (framework, seconds) ->
            System.out.printf(
                Locale.ROOT,
                "%-22s %-8s first %5.1f s%s%n",
                name,
                framework,
                seconds.get(0),
                seconds.size() == 1
                    ? ""
                    : String.format(
                        Locale.ROOT,
                        ", then median %5.1f s of %s",
                        Samples.of(seconds.subList(1, seconds.size())).percentile(0.5),
                        seconds.subList(1, seconds.size()))));
  }

  /** In seconds, to a tenth. */
  private double time(String framework, String... example)
      throws IOException, InterruptedException {
    ProcessBuilder client =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of(hadoop.toString(), "jar", examples.toString()),
                        Stream.of(example))
                    .toList())
            .directory(folder.toFile());
    client.environment().putAll(variables);
    client.environment().put("HADOOP_CONF_DIR", folder.resolve(framework).toString());
    long start = System.nanoTime();
    output(client);
    return Math.round((System.nanoTime() - start) / 1e8) / 10.0;
  }
}
