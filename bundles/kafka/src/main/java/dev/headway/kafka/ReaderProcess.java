package dev.headway.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.headway.kafka.reader.ReaderProtocol;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/** The server's end of a running reader. */
final class ReaderProcess implements AutoCloseable {
  private static final Gson GSON = new Gson();

  private final Process process;
  private final Writer in;
  private final Thread pump;

  /**
   * The queue is short, so that a reader waits for the store instead of filling the server's
   * memory.
   */
  private final BlockingQueue<String> lines = new ArrayBlockingQueue<>(16);

  private String lastMessage = "";

  ReaderProcess(Process process, ReaderProtocol.Setup setup) throws IOException {
    this.process = process;
    this.in = process.outputWriter(UTF_8);
    this.pump = new Thread(this::pump, "kafka-output");
    pump.setDaemon(true);
    pump.start();
    send(setup);
  }

  private void pump() {
    try (BufferedReader out = process.inputReader(UTF_8)) {
      for (String line = out.readLine(); line != null; line = out.readLine()) {
        lines.put(line);
      }
    } catch (IOException | InterruptedException ended) {
      // The next call of receive() reports that the process has ended.
    }
  }

  void send(Record message) throws IOException {
    in.write(GSON.toJson(message) + "\n");
    in.flush();
  }

  /** Returns the next report, or empty if none comes in time. */
  Optional<ReaderProtocol.Report> receive(long timeoutNanos)
      throws IOException, InterruptedException {
    String line = lines.poll(timeoutNanos, TimeUnit.NANOSECONDS);
    if (line == null) {
      if (!pump.isAlive() && lines.isEmpty()) {
        throw new IOException("The reader has ended. " + lastMessage);
      }
      return Optional.empty();
    }
    if (!line.startsWith("{")) {
      // The JVM prints its own warnings and errors to the same stream.
      lastMessage = line;
      return Optional.empty();
    }
    return Optional.of(GSON.fromJson(line, ReaderProtocol.Report.class));
  }

  @Override
  public void close() {
    process.destroyForcibly();
    pump.interrupt();
  }
}
