package dev.headway.kafka.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The entry point of the reader. It ends when its standard input does, so it never outlives the
 * server.
 */
public final class ReaderMain {
  private static final Gson GSON = new Gson();

  private ReaderMain() {}

  public static void main(String[] arguments) throws IOException {
    try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      PrintStream out = new PrintStream(System.out, true, UTF_8);
      ReaderProtocol.Setup setup = GSON.fromJson(in.readLine(), ReaderProtocol.Setup.class);
      Map<Long, Thread> threads = new HashMap<>();
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        ReaderProtocol.Instruction instruction =
            GSON.fromJson(line, ReaderProtocol.Instruction.class);
        if (instruction.start() == null) {
          Optional.ofNullable(threads.remove(instruction.id())).ifPresent(Thread::interrupt);
        } else {
          Thread thread =
              new Thread(
                  new SubscriptionReader(
                      instruction.id(),
                      instruction.start(),
                      setup.properties(),
                      report -> out.println(GSON.toJson(report))));
          thread.setDaemon(true);
          thread.start();
          threads.put(instruction.id(), thread);
        }
      }
    }
  }
}
