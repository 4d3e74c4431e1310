package dev.headway.cli.local;

import dev.headway.cli.report.Words;
import dev.headway.core.run.Status;
import dev.headway.internal.run.NodeView;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints the closing lines of a run: its status, and the jobs that caused a failure. */
final class Summary {
  private static final int MOST_CULPRITS = 20;

  private Summary() {}

  static void print(NodeView flow, Terminal terminal) {
    Map<Status, Long> counts =
        flow.jobs()
            .collect(
                Collectors.groupingBy(
                    NodeView::status, () -> new EnumMap<>(Status.class), Collectors.counting()));
    String tally =
        counts.entrySet().stream()
            .map(count -> count.getValue() + " " + adjective(count.getKey()))
            .collect(Collectors.joining(", "));
    terminal.line("");
    terminal.line(
        "%s %s after %s: %s."
            .formatted(
                flow.id(),
                terminal.paint(Terminal.Style.of(flow.status()), flow.status().name()),
                Words.elapsed(flow.startTime() < 0 ? 0 : flow.endTime() - flow.startTime()),
                tally));
    String reason = flow.reason();
    // A reason that only names the failed job is omitted, because that job's own line follows.
    if (reason != null && !reason.matches("Job \\S+ failed\\.")) {
      terminal.line(reason);
    }
    List<NodeView> culprits = flow.failures().toList();
    culprits.stream()
        .limit(MOST_CULPRITS)
        .forEach(job -> terminal.line("  " + job.nestedId() + ": " + job.reason()));
    if (culprits.size() > MOST_CULPRITS) {
      terminal.line("  and " + (culprits.size() - MOST_CULPRITS) + " more");
    }
  }

  private static String adjective(Status status) {
    return switch (status) {
      case FAILED_SUCCEEDED -> "failed harmlessly";
      // Such jobs are inside a flow that was skipped or cancelled.
      case READY, DISABLED -> "not started";
      default -> status.name().toLowerCase(Locale.ROOT);
    };
  }
}
