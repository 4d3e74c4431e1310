package dev.headway.cli.report;

import dev.headway.runtime.ErrorText;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Runs the steps of an import and reports their results. A step that fails becomes a problem, so it
 * never ends the other steps.
 *
 * @param project the project that the lines are about, if any
 */
public record ImportReport(Optional<String> project, boolean isDryRun, Consumer<Line> lines) {

  /**
   * One line of the report. A line that is neither a problem nor a note says what was copied.
   *
   * @param isProblem whether something is missing, or will not work as it did, until a person acts
   * @param isNote whether something was changed, was left out on purpose, or could not be checked
   */
  public record Line(Optional<String> project, boolean isProblem, boolean isNote, String text) {
    @Override
    public String toString() {
      return project.map(name -> name + ": ").orElse("")
          + (isProblem ? "PROBLEM: " : isNote ? "NOTE: " : "")
          + text;
    }
  }

  /** A part of an import. */
  public interface Step {
    void run() throws IOException, InterruptedException;
  }

  public ImportReport about(String name) {
    return new ImportReport(Optional.of(name), isDryRun, lines);
  }

  public void problem(String text) {
    lines.accept(new Line(project, true, false, text));
  }

  public void note(String text) {
    lines.accept(new Line(project, false, true, text));
  }

  /** Runs a step, also in a dry run, and returns whether it succeeded. */
  public boolean attempt(String what, Step step) throws InterruptedException {
    try {
      step.run();
      return true;
    } catch (IOException | RuntimeException failure) {
      problem("Could not copy " + what + ". " + ErrorText.describe(failure));
      return false;
    }
  }

  /** Runs a step that changes something, except in a dry run. Returns false if it failed. */
  public boolean change(String what, Step step) throws InterruptedException {
    boolean isDone = isDryRun || attempt(what, step);
    if (isDone) {
      lines.accept(
          new Line(project, false, false, (isDryRun ? "Would copy " : "Copied ") + what + "."));
    }
    return isDone;
  }
}
