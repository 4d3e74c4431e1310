package dev.headway.runners.hive;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Accepts the informative lines of a query log, and rejects the routine lines that Hive logs for
 * every statement.
 */
final class QueryLogFilter implements Predicate<String> {
  private static final Pattern ENTRY = Pattern.compile("(?s)(?:DEBUG|INFO|WARN|ERROR) *: (.*)");
  private static final Pattern ROUTINE =
      Pattern.compile(
          "Compiling command|Semantic Analysis Completed|(?:Created|Returning) Hive schema|Completed compiling"
              + "|Concurrency mode is disabled|Executing command|Starting task \\[|Executing stats task|OK$"
              + "|Total jobs = |Launching Job |Subscribed to counters|Tez session hasn't|Session is already open"
              + "|Dag name: |HS2 Host: |Setting tez\\.|No Stats for |Operation \\w+ obtained"
              + "|In order to |  set (?:hive|mapreduce)\\.|Number of reduce tasks |FAILED: |Modified tez\\.|\\s*$|\t Time taken ");

  private final Set<String> causes = new HashSet<>();

  @Override
  public boolean test(String line) {
    if (line.startsWith("Caused by: ")) {
      return causes.add(line);
    }
    // A line that is not a log entry continues an echoed statement or a stack trace, and is
    // dropped.
    Matcher entry = ENTRY.matcher(line);
    return entry.matches() && !ROUTINE.matcher(entry.group(1)).lookingAt();
  }
}
