package dev.headway.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.cli.local.Terminal.Style;
import dev.headway.cli.report.TextFormat;
import dev.headway.core.run.Status;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.log.LogPage;
import dev.headway.internal.log.RunLogs;
import dev.headway.internal.run.RunEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.LongFunction;

/**
 * Prints each job's output as {@code job | text}, and Headway's messages about the job as {@code
 * job - text}.
 */
final class JobOutputPrinter {
  private static final int MAX_COLUMN_WIDTH = 32;
  private static final int PAGE_BYTES = 1 << 20;

  private final RunLogs logs;
  private final Terminal terminal;
  private final int column;

  /** How much of each attempt's log has been printed. */
  private final Map<RunEvent.LogGrew, Long> offsets = new HashMap<>();

  /** The flows of the runs that jobs have started, by run id. */
  private final Map<Long, String> calledFlows = new HashMap<>();

  JobOutputPrinter(RunLogs logs, Terminal terminal, List<String> jobs) {
    this.logs = logs;
    this.terminal = terminal;
    this.column =
        Math.min(MAX_COLUMN_WIDTH, jobs.stream().mapToInt(String::length).max().orElse(0));
  }

  /** Has the jobs of a called run printed as {@code flow/job}. */
  void nameRun(long runId, Function<Long, String> flow) {
    calledFlows.computeIfAbsent(runId, flow);
  }

  private String label(long runId, String nestedId) {
    return calledFlows.containsKey(runId) ? calledFlows.get(runId) + "/" + nestedId : nestedId;
  }

  void printNewOutput(RunEvent.LogGrew log) {
    offsets.put(
        log,
        printFrom(
            offsets.getOrDefault(log, 0L),
            label(log.runId(), log.nestedId()),
            offset ->
                logs.jobLog(
                    log.runId(),
                    log.nestedId(),
                    OptionalInt.of(log.attempt()),
                    offset,
                    PAGE_BYTES)));
  }

  /**
   * Prints a task's whole log when the task ends, so that the logs of concurrent tasks do not
   * interleave. If a driver watches the plan, it reports on the tasks itself, so only failed tasks
   * are printed.
   */
  void printTask(RunEvent.TaskEnded task) {
    if (!task.isWatched() || task.status() == Status.FAILED) {
      printFrom(
          0,
          label(task.runId(), task.nestedId()),
          offset ->
              logs.taskLog(
                  task.runId(),
                  task.nestedId(),
                  task.task(),
                  OptionalInt.of(task.attempt()),
                  offset,
                  PAGE_BYTES));
      printNote(
          label(task.runId(), task.nestedId()),
          Style.of(task.status()),
          "Task "
              + task.name()
              + ": "
              + task.status()
              + "."
              + (task.reason() == null ? "" : " " + task.reason()));
    }
  }

  /** Prints the log from an offset, and returns the offset that it reached. */
  private long printFrom(long start, String job, LongFunction<LogPage> pages) {
    LogPage page;
    long offset = start;
    do {
      page = pages.apply(offset);
      // A page can end inside a line. That line is printed with the next page.
      String lines = page.text().substring(0, page.text().lastIndexOf('\n') + 1);
      lines.lines().map(LogLine::parse).forEach(line -> print(job, line));
      offset += lines.getBytes(UTF_8).length;
    } while (page.length() > PAGE_BYTES / 2);
    return offset;
  }

  /**
   * DEBUG lines only repeat the command, and ERROR lines repeat the reason that is printed with the
   * job's status, so both are skipped.
   */
  private void print(String job, LogLine line) {
    if (line.level() == LogLine.Level.INFO) {
      terminal.line(terminal.paint(Style.CYAN, pad(job) + " |") + " " + line.text());
    } else if (line.level() == LogLine.Level.WARN) {
      printNote(job, Style.YELLOW, "Warning: " + line.text());
    }
  }

  /** Prints how a job or one of its attempts ended, with the duration if it ran. */
  void printChange(RunEvent.JobChanged change, OptionalLong millis) {
    String after = millis.isPresent() ? " after " + TextFormat.elapsed(millis.getAsLong()) : "";
    String reason = change.reason() == null ? "" : " " + change.reason();
    if (change.status().isFinal()) {
      printNote(
          label(change.runId(), change.nestedId()),
          Style.of(change.status()),
          change.status() + after + "." + reason);
    } else if (change.status() == Status.QUEUED && change.attempt() > 0) {
      printNote(
          label(change.runId(), change.nestedId()),
          Style.YELLOW,
          "Failed" + after + "; retry " + change.attempt() + " follows." + reason);
    }
  }

  void printNote(String subject, Style style, String text) {
    terminal.line(
        terminal.paint(Style.CYAN, pad(subject) + " -") + " " + terminal.paint(style, text));
  }

  private String pad(String job) {
    return job + " ".repeat(Math.max(0, column - job.length()));
  }
}
