package dev.headway.tasktracker.log;

import dev.headway.internal.secret.Masks;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the line in a program's output that best explains why it failed. */
public final class FailureCause {
  /** The prefix with which a program explicitly reports the cause of its failure. */
  private static final String STATED = OutputLines.HEADWAY_LINE_PREFIX + "ERROR ";

  private static final String UNCAUGHT = "Exception in thread \"main\" ";
  private static final String CAUSED_BY = "Caused by: ";

  /** Python names the exception in the first line after this that is not indented. */
  private static final String TRACEBACK = "Traceback (most recent call last):";

  /**
   * Hadoop streaming catches an exception that prevents a job from starting, and logs it after this
   * text.
   */
  private static final String STREAMING = "StreamJob: Error ";

  /**
   * Matches Pig's numbered errors, which follow the prefix of its logger. Number 2244 only says
   * that a job failed.
   */
  private static final Pattern PIG =
      Pattern.compile("(?:\\.Grunt -|\\.pig\\.Main -|\\.ExecException:) ERROR (?!2244)\\d{4}: ");

  private static final List<String> ERROR_PREFIXES =
      List.of(
          "Error: ", "FAILED: ", "JAR does not exist", "Not a valid JAR: ", "kinit: ", "sudo: ");

  /**
   * Matches the errors of "hadoop fs", and of the Unix programs that its commands are named after.
   */
  private static final Pattern FILE_COMMAND =
      Pattern.compile(
          "(?:ls|cat|text|put|get|getmerge|cp|mv|rm|rmdir|mkdir|du|count|stat|touchz?|chmod|chown|(?:copy|move)(?:From|To)Local): .*");

  /**
   * Streaming's message for a failed mapper or reducer. It gives no cause, but the program itself
   * has usually printed one a few lines earlier.
   */
  private static final String SUBPROCESS = "subprocess failed with code";

  private static final Pattern THROWN =
      Pattern.compile("[\\w$.]{0,200}(?:Exception|Error)(?:: .*)?");
  private static final Pattern PACKAGE =
      Pattern.compile(
          "\\b(?:[a-z][a-z\\d_]{0,40}\\.){1,12}(?=[A-Z][\\w$]{0,80}(?:Exception|Error)\\b)");

  /**
   * After this many lines of ordinary output, a likely error is forgotten, because the program has
   * evidently recovered.
   */
  private static final int MAX_LINES_AFTER_ERROR = 100;

  private static final int MAX_LENGTH = 600;

  /**
   * How certain it is that a line is the cause. A later line replaces an earlier one only if its
   * confidence is at least as high.
   */
  private enum Confidence {
    NONE,
    LIKELY,
    UNCAUGHT,
    STATED
  }

  private Confidence confidence = Confidence.NONE;
  private String headline = "";
  private String root = "";
  private String lastProgramError = "";
  private boolean inTrace;
  private boolean inTraceback;
  private int linesSince;

  public void read(String line) {

    if (line.endsWith("No such file or directory") || line.endsWith(": not found")) {
      lastProgramError = line;
    }
    boolean endsTraceback = inTraceback && !line.startsWith(" ");
    inTraceback = line.equals(TRACEBACK) || (inTraceback && !endsTraceback);
    int stated = line.indexOf(STATED);
    if (stated >= 0) {
      considerCause(Confidence.STATED, line.substring(stated + STATED.length()));
    } else if (line.contains(OutputLines.HEADWAY_LINE_PREFIX + "DEBUG Command: ")) {
      confidence = Confidence.NONE;
    } else if (line.startsWith(UNCAUGHT)) {
      considerCause(Confidence.UNCAUGHT, line.substring(UNCAUGHT.length()));
    } else if (line.startsWith(CAUSED_BY)) {
      recordRootCause(line.substring(CAUSED_BY.length()));
    } else if (line.contains(STREAMING)) {
      considerCause(
          Confidence.UNCAUGHT,
          line.substring(line.indexOf(STREAMING) + STREAMING.length())
              .replaceFirst("^[Ll]aunching job ?[:,] ?", ""));
    } else if (line.contains(" ERROR ") && PIG.matcher(line).find()) {
      considerCause(Confidence.UNCAUGHT, PIG.split(line, 2)[1]);
    } else if (ClientErrors.isError(line)) {
      if (confidence == Confidence.NONE || !ClientErrors.isConsequence(line)) {
        lastProgramError = line;
        considerCause(Confidence.LIKELY, line);
      }
      linesSince = 0;
    } else if (confidence == Confidence.LIKELY
        && root.isEmpty()
        && linesSince == 0
        && ClientErrors.isDetail(line)) {
      root = line;
    } else if (endsTraceback || isLikely(line)) {
      lastProgramError = line.contains("java.") ? lastProgramError : line;
      considerCause(Confidence.LIKELY, line.replaceFirst("^(?:Error|java.lang.Exception): ", ""));
    } else if (!line.startsWith("\t")
        && confidence == Confidence.LIKELY
        && ++linesSince > MAX_LINES_AFTER_ERROR) {
      confidence = Confidence.NONE;
    }
  }

  /**
   * Records a "Caused by" line as the root cause, unless it only repeats part of the previous one.
   */
  private void recordRootCause(String cause) {
    if (inTrace && !root.contains(cause.substring(cause.indexOf(": ") + 1))) {
      root = cause;
    }
  }

  private static boolean isLikely(String line) {
    for (String start : ERROR_PREFIXES) {
      if (line.startsWith(start)) {
        return true;
      }
    }
    return FILE_COMMAND.matcher(line).matches()
        || ((line.contains("Exception") || line.contains("Error"))
            && THROWN.matcher(line).matches());
  }

  private void considerCause(Confidence found, String text) {
    inTrace = found.compareTo(confidence) >= 0 && found != Confidence.STATED;
    if (found.compareTo(confidence) >= 0) {
      confidence = found;
      headline = text;
      root = "";
      linesSince = 0;
    }
  }

  /** Returns the cause as one line. Secrets are not masked. */
  public Optional<String> summary() {
    return summary(Masks.NONE);
  }

  /**
   * Returns the cause as one line. Secrets are masked before the line is truncated, because
   * truncation could cut a secret in two.
   */
  Optional<String> summary(Masks masks) {
    if (confidence == Confidence.NONE || headline.isBlank()) {
      return Optional.empty();
    }
    String outer = shorten(masks.apply(headline));
    String inner =
        shorten(
            masks.apply(
                (headline + root).contains(SUBPROCESS) && !lastProgramError.isEmpty()
                    ? lastProgramError
                    : root));
    return Optional.of(outer.contains(inner) ? outer : outer + " (" + inner + ")");
  }

  private static String shorten(String line) {
    String text = line.strip();
    return PACKAGE
        .matcher(text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text)
        .replaceAll("");
  }
}
