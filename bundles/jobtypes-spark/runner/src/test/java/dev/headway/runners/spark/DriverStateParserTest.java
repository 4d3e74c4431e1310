package dev.headway.runners.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DriverStateParserTest {
  private static final String SUBMITTED =
      "INFO ClientEndpoint: Driver successfully submitted as driver-1-0007";

  @TempDir Path folder;

  private static DriverStateParser read(DriverStateParser parser, String... lines)
      throws IOException {
    for (String line : lines) {
      parser.read(line);
    }
    return parser;
  }

  @Test
  void aDriversIdIsKeptForAKillUntilItEnds() throws Exception {
    Path file = folder.resolve("id");
    DriverStateParser parser =
        read(new StandaloneStateParser(file), SUBMITTED, "State of driver-1-0007 is RUNNING");
    assertThat(file).hasContent("driver-1-0007");
    assertThatThrownBy(parser::requireSuccess)
        .hasMessageStartingWith("The driver driver-1-0007 may still be running");

    read(parser, "State of driver driver-1-0007 is FINISHED, exiting spark-submit JVM.")
        .requireSuccess();

    assertThat(file).doesNotExist();
  }

  @Test
  void aDriverThatCouldNotStartFailsWithTheWorkersException() throws Exception {
    DriverStateParser parser =
        read(
            new StandaloneStateParser(folder.resolve("id")),
            SUBMITTED,
            "ERROR ClientEndpoint: Exception from cluster was: java.nio.file.NoSuchFileException: /a.jar");

    assertThatThrownBy(parser::requireSuccess)
        .hasMessageEndingWith("could not be run: java.nio.file.NoSuchFileException: /a.jar");
  }

  @Test
  void aPodSucceedsOnlyOnceItIsSeenToAndThenForGood() throws Exception {
    DriverStateParser parser = read(new PodStateParser("etl:a"), "\t phase: Running");
    assertThatThrownBy(parser::requireSuccess).hasMessageContaining("etl:a was not seen to finish");

    read(parser, "\t phase: Succeeded", "Application status for spark-1 (phase: Running)");

    assertThatCode(parser::requireSuccess).doesNotThrowAnyException();
  }
}
