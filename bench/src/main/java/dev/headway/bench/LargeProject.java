package dev.headway.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/** Times how soon a run's first process starts, for projects of 2, 5,000 and 50,000 files. */
public final class LargeProject {
  private static final int ROUNDS = 7;

  private LargeProject() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("headway-bench-");
    Path stamp = folder.resolve("started");
    try (Server server = new Server(Path.of(arguments[0]), folder)) {
      for (int count : List.of(2, 5000, 50_000)) {
        Map<String, byte[]> files = new HashMap<>();
        files.put("job.job", "type=command\ncommand=sh stamp.sh".getBytes(UTF_8));
        files.put("stamp.sh", ("date +%s%N > " + stamp).getBytes(UTF_8));
        for (int file = files.size(); file < count; file++) {
          files.put(
              "lib/%d/%d.sql".formatted(file % 50, file),
              "select 1;\n".repeat(200).getBytes(UTF_8));
        }
        server.upload("p" + count, files);
        List<Double> millis = new ArrayList<>();
        while (millis.size() <= ROUNDS) {
          // Runs that follow each other more closely than a copy can be made would wait for it.
          Thread.sleep(Math.max(2000, count / 5));
          Instant asked = Instant.now();
          server.run("p" + count);
          Instant started =
              Instant.ofEpochSecond(0, Long.parseLong(Files.readString(stamp).strip()));
          millis.add(Duration.between(asked, started).toNanos() / 1e6);
        }
        System.out.printf(
            Locale.ROOT,
            "%,d files: the first run %.0f ms, later runs %s ms%n",
            count,
            millis.get(0),
            Samples.of(millis.subList(1, millis.size())).summary());
      }
    }
    PathUtils.deleteDirectory(folder);
  }
}
