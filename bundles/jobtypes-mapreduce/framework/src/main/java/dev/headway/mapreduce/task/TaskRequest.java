package dev.headway.mapreduce.task;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Properties;

/** The parameters of one task attempt, from the file that the job type wrote. */
public final class TaskRequest {
  private final Properties values = new Properties();

  TaskRequest(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      values.load(in);
    }
  }

  String text(String key) {
    return values.getProperty(key, "");
  }

  int number(String key) {
    return Integer.parseInt(text(key));
  }

  Path path(String key) {
    return Paths.get(text(key));
  }
}
