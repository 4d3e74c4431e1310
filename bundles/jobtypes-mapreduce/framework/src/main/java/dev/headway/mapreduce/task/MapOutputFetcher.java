package dev.headway.mapreduce.task;

import dev.headway.mapreduce.HttpConnections;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import org.apache.hadoop.mapred.IndexRecord;

/**
 * Reads one reducer's partition of the maps' outputs: from disk if the map ran on the same worker,
 * and otherwise over HTTP.
 */
final class MapOutputFetcher {
  private static final String DATA = "/output/file.out";
  private static final String INDEX = DATA + ".index";
  private static final int RECORD_BYTES = 3 * Long.BYTES;

  /** Thrown when the output is known not to exist, so that a retry would not help. */
  static final class MissingOutputException extends IOException {
    private static final long serialVersionUID = 1;

    MissingOutputException(String message) {
      super(message);
    }
  }

  private final TaskRequest request;

  MapOutputFetcher(TaskRequest request) {
    this.request = request;
  }

  IndexRecord locate(TaskMailbox.Input input) throws IOException {
    try (DataInputStream index =
        new DataInputStream(
            open(input, INDEX, (long) RECORD_BYTES * request.number("index"), RECORD_BYTES))) {
      return new IndexRecord(index.readLong(), index.readLong(), index.readLong());
    }
  }

  InputStream open(TaskMailbox.Input input, IndexRecord part) throws IOException {
    return open(input, DATA, part.startOffset, part.partLength);
  }

  private InputStream open(TaskMailbox.Input input, String file, long start, long length)
      throws IOException {
    if (input.isLocal) {
      try {
        return Channels.newInputStream(
            Files.newByteChannel(request.path("outputs").resolve(input.folder + file))
                .position(start));
      } catch (NoSuchFileException e) {
        throw new MissingOutputException("its file is gone");
      }
    }
    if (input.url == null) {
      throw new MissingOutputException("its worker has no port");
    }
    HttpURLConnection connection = HttpConnections.open(input.url + file, request.text("secret"));
    connection.setRequestProperty("Range", "bytes=" + start + "-" + (start + length - 1));
    int status = connection.getResponseCode();
    if (status != HttpURLConnection.HTTP_PARTIAL) {
      connection.disconnect();
      String message = "its worker answered " + status;
      throw status == HttpURLConnection.HTTP_NOT_FOUND
          ? new MissingOutputException(message)
          : new IOException(message);
    }
    return connection.getInputStream();
  }
}
