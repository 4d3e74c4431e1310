package dev.headway.cli.local;

import dev.headway.cli.report.TextFormat;
import dev.headway.core.run.Status;
import dev.headway.internal.run.NodeView;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Prints the closing lines of a run: its status, and the jobs that caused a failure. */
final class RunSummaryPrinter {
  private static final int MAX_LISTED_FAILURES = 20;

  private RunSummaryPrinter() {}

  static void print(NodeView flow, Predicate<String> isShown, Terminal terminal) {
    Map<Status, Long> counts =
        flow.jobs()
            .filter(job -> isShown.test(job.nestedId()))
            .collect(
                Collectors.groupingBy(
                    NodeView::status, () -> new EnumMap<>(Status.class), Collectors.counting()));
    String tally =
        counts.entrySet().stream()
            .map(count -> count.getValue() + " " + describe(count.getKey()))
            .collect(Collectors.joining(", "));
    terminal.line("");
    terminal.line(
        "%s %s after %s: %s."
            .formatted(
                flow.id(),
                terminal.paint(Terminal.Style.of(flow.status()), flow.status().name()),
                TextFormat.elapsed(flow.startTime() < 0 ? 0 : flow.endTime() - flow.startTime()),
                tally));
    String reason = flow.reason();
    // A reason that only names the failed job is omitted, because that job's own line follows.
    if (reason != null && !reason.matches("Job \\S+ failed\\.")) {
      terminal.line(reason);
    }
    List<NodeView> failedJobs = flow.failures().toList();
    failedJobs.stream()
        .limit(MAX_LISTED_FAILURES)
        .forEach(job -> terminal.line("  " + job.nestedId() + ": " + job.reason()));
    if (failedJobs.size() > MAX_LISTED_FAILURES) {
      terminal.line("  and " + (failedJobs.size() - MAX_LISTED_FAILURES) + " more");
    }
  }

  private static String describe(Status status) {
    return switch (status) {
      case FAILED_SUCCEEDED -> "failed harmlessly";
      // Such jobs are inside a flow that was skipped or cancelled.
      case READY, DISABLED -> "not started";
      default -> status.name().toLowerCase(Locale.ROOT);
    };
  }
}
