package dev.headway.runners.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.regex.Pattern;

/**
 * Replaces standard output and standard error, and drops the engine's lines that are irrelevant or
 * are already in the query log. Anything that a user's function or script prints is kept.
 */
final class EngineOutputFilter extends OutputStream {
  private static final Pattern DROPPED =
      Pattern.compile(
          "(?s)\\s*|OK\\s*|(?:SLF4J: |log4j:WARN |Hive Session ID = |FAILED: |Status: |Vertex (?:failed|killed), "
              + "|DAG did not succeed |Caused by: |\tat |\t\\.\\.\\. \\d+ more|\\], TaskAttempt |\\]\\]"
              + "|\\w+Exception\\(\\d+[@!]"
              + "|[\\d: -]{20}(?:Running Dag|Completed Dag|Starting to run new task|Completed running task)).*");
  private static final int MAX_LINE = 64 * 1024;

  private final PrintStream out;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  private EngineOutputFilter(PrintStream out) {
    this.out = out;
  }

  static PrintStream wrap(PrintStream out) throws IOException {
    return new PrintStream(new EngineOutputFilter(out), false, "UTF-8");
  }

  @Override
  public synchronized void write(int next) {
    if (next != '\n') {
      line.write(next);
    }
    if (next == '\n' || line.size() == MAX_LINE) {
      String text = new String(line.toByteArray(), UTF_8);
      line.reset();
      if (!DROPPED.matcher(text).matches()) {
        out.println(text);
      }
    }
  }
}
