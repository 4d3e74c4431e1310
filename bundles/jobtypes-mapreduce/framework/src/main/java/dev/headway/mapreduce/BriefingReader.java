package dev.headway.mapreduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Reads the briefings that the worker appends to an attempt's mailbox. Each is one line of JSON
 * with a message from the JobTracker.
 */
public final class BriefingReader {
  private final Path file;
  private long position;

  public BriefingReader(Path mailbox) {
    this.file = mailbox.resolve("briefings");
  }

  /** Returns the complete briefings that were appended since the last call. */
  public List<JsonObject> next() throws IOException {
    List<JsonObject> briefings = new ArrayList<>();
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      byte[] bytes = new byte[Math.toIntExact(in.length() - position)];
      in.seek(position);
      in.readFully(bytes);
      int start = 0;
      for (int end = 0; end < bytes.length; end++) {
        if (bytes[end] == '\n') {
          parse(new String(bytes, start, end - start, UTF_8)).ifPresent(briefings::add);
          start = end + 1;
        }
      }
      position += start;
    }
    return briefings;
  }

  /**
   * Parses a line, or returns empty if it is malformed. A worker that was killed may have written
   * half a line, and the JobTracker sends that briefing again after the worker restarts.
   */
  private static Optional<JsonObject> parse(String line) {
    try {
      return Optional.ofNullable(new Gson().fromJson(line, JsonObject.class));
    } catch (JsonParseException half) {
      return Optional.empty();
    }
  }
}
