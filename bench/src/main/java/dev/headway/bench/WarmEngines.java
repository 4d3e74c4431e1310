package dev.headway.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.io.file.PathUtils;

/** Times {@code headway run} of a chain of small queries on each engine, against one such query. */
public final class WarmEngines {
  private static final int ROUNDS = 3;
  private static final List<Integer> LENGTHS = List.of(1, 6, 60);
  private static final Map<String, String> SCRIPT_KEYS =
      new TreeMap<>(Map.of("hive", "hive.script", "spark-sql", "spark.script", "sql", "sql.file"));

  private WarmEngines() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("headway-bench-");
    String headway = Commands.launcher(Path.of(arguments[0]));
    Commands.output(headway, "engines", "install", "hive", "spark", "duckdb");
    for (Map.Entry<String, String> type : SCRIPT_KEYS.entrySet()) {
      Map<Integer, List<Double>> seconds = new TreeMap<>();
      // The first round creates the metastore, and is not counted.
      for (int round = 0; round <= ROUNDS; round++) {
        for (int length : round == 0 ? List.of(1) : LENGTHS) {
          Path project = chain(folder, type.getKey(), type.getValue(), length);
          double time =
              Commands.seconds(
                  headway, "run", project.toString(), "--home=" + folder.resolve("home"));
          if (round > 0) {
            seconds.computeIfAbsent(length, any -> new ArrayList<>()).add(time);
          }
        }
      }
      double one = Samples.of(requireNonNull(seconds.get(1))).percentile(0.5);
      seconds.forEach(
          (length, times) ->
              System.out.printf(
                  Locale.ROOT,
                  "%-9s %2d jobs: %s s, which is %.2f times one job%n",
                  type.getKey(),
                  length,
                  Samples.of(times).summary(),
                  Samples.of(times).percentile(0.5) / one));
    }
    PathUtils.deleteDirectory(folder);
  }

  private static Path chain(Path folder, String type, String key, int length) throws IOException {
    Path project = Files.createTempDirectory(folder, "project");
    Files.writeString(project.resolve("query.sql"), "SELECT 1 + 1;");
    for (int job = 0; job < length; job++) {
      Files.writeString(
          project.resolve("q" + job + ".job"),
          "type=%s%n%s=query.sql%n%s"
              .formatted(type, key, job == 0 ? "" : "dependencies=q" + (job - 1)));
    }
    return project;
  }
}
