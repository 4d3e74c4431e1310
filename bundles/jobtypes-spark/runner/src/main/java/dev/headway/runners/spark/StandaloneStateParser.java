package dev.headway.runners.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.runners.JobFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tracks the state of a driver in a standalone cluster from the output of {@code spark-submit}.
 * While the driver may be running, its id is kept in a file for the kill command.
 */
final class StandaloneStateParser implements DriverStateParser {
  private static final Pattern SUBMITTED =
      Pattern.compile("Driver successfully submitted as ([\\w.-]+)");
  private static final Pattern WORKER = Pattern.compile("Driver running on ([^\\s\"]+)");
  private static final Pattern ENDED =
      Pattern.compile("State of driver \\S+ is (FINISHED|FAILED|KILLED|ERROR)\\b");
  private static final Pattern NOT_STARTED =
      Pattern.compile("Exception from cluster(?: was)?:? (.*)");

  private final Path idFile;
  private String id = "";
  private String worker = "its worker";
  private String state = "";
  private String exception = "";

  StandaloneStateParser(Path idFile) {
    this.idFile = idFile;
  }

  @Override
  public void read(String line) throws IOException {
    if (id.isEmpty()) {
      id = find(SUBMITTED, line, "");
      if (!id.isEmpty()) {
        Files.write(idFile, id.getBytes(UTF_8));
      }
    }
    worker = find(WORKER, line, worker);
    state = find(ENDED, line, state);
    exception = find(NOT_STARTED, line, exception);
    if (!state.isEmpty()) {
      Files.deleteIfExists(idFile);
    }
  }

  private static String find(Pattern pattern, String line, String otherwise) {
    Matcher matcher = pattern.matcher(line);
    return matcher.find() ? matcher.group(1) : otherwise;
  }

  @Override
  public boolean isSubmitted() {
    return !id.isEmpty();
  }

  @Override
  public void requireSuccess() throws JobFailure {
    String driver = ("The driver " + id).trim();
    if (!exception.isEmpty()) {
      throw new JobFailure(driver + " could not be run: " + exception);
    }
    if (state.isEmpty()) {
      throw new JobFailure(
          driver
              + " may still be running: spark-submit ended before it did. Either the master was lost, or this Spark is older than 3.1 and cannot wait.");
    }
    if (!state.equals("FINISHED")) {
      throw new JobFailure(driver + " ended as " + state + ". Its log is on " + worker + ".");
    }
  }
}
