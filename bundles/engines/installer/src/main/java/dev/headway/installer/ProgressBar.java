package dev.headway.installer;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Shows the progress of an engine's download. On a terminal it redraws one line, and in a log it
 * prints a new line at each step.
 */
final class ProgressBar {
  private static final int WIDTH = 20;
  private static final int LOG_STEP_PERCENT = 20;

  private final String title;
  private final PrintStream out;
  private final boolean isTerminal;
  private final Map<File, Long> sizes = new HashMap<>();
  private long total = 1;
  private long downloadedBytes;
  private long shownStep = -1;

  ProgressBar(String title, PrintStream out, boolean isTerminal) {
    this.title = title;
    this.out = out;
    this.isTerminal = isTerminal;
  }

  void showWaiting() {
    out.println("Waiting for another process, which is installing " + title + ".");
  }

  synchronized void start(long totalBytes) {
    total = totalBytes;
    draw();
  }

  /** Records how many bytes of a file have been downloaded so far. */
  synchronized void update(File file, long bytes) {
    downloadedBytes += bytes - requireNonNullElse(sizes.put(file, bytes), 0L);
    draw();
  }

  private void draw() {
    int percent = (int) Math.min(100, 100 * downloadedBytes / total);
    long step = isTerminal ? percent : percent / LOG_STEP_PERCENT;
    if (step > shownStep) {
      shownStep = step;
      int filled = WIDTH * percent / 100;
      out.printf(
          Locale.ROOT,
          "Fetching %s [%s%s] %3d%% of %d MB%s",
          title,
          "#".repeat(filled),
          "-".repeat(WIDTH - filled),
          percent,
          Math.round(total / 1e6),
          isTerminal ? "\r" : "\n");
      out.flush();
    }
  }

  void finish(Path home) {
    out.println((isTerminal ? "\033[K" : "") + "Installed " + title + " in " + home);
  }
}
