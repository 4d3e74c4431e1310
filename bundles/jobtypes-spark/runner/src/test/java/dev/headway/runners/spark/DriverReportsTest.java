package dev.headway.runners.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DriverReportsTest {
  private static final String SUBMITTED =
      "INFO ClientEndpoint: Driver successfully submitted as driver-1-0007";

  @TempDir Path folder;

  private static DriverReports read(DriverReports reports, String... lines) throws IOException {
    for (String line : lines) {
      reports.read(line);
    }
    return reports;
  }

  @Test
  void aDriversIdIsKeptForAKillUntilItEnds() throws Exception {
    Path file = folder.resolve("id");
    DriverReports reports =
        read(new StandaloneReports(file), SUBMITTED, "State of driver-1-0007 is RUNNING");
    assertThat(file).hasContent("driver-1-0007");
    assertThatThrownBy(reports::requireSuccess)
        .hasMessageStartingWith("The driver driver-1-0007 may still be running");

    read(reports, "State of driver driver-1-0007 is FINISHED, exiting spark-submit JVM.")
        .requireSuccess();

    assertThat(file).doesNotExist();
  }

  @Test
  void aDriverThatCouldNotStartFailsWithTheWorkersException() throws Exception {
    DriverReports reports =
        read(
            new StandaloneReports(folder.resolve("id")),
            SUBMITTED,
            "ERROR ClientEndpoint: Exception from cluster was: java.nio.file.NoSuchFileException: /a.jar");

    assertThatThrownBy(reports::requireSuccess)
        .hasMessageEndingWith("could not be run: java.nio.file.NoSuchFileException: /a.jar");
  }

  @Test
  void aPodSucceedsOnlyOnceItIsSeenToAndThenForGood() throws Exception {
    DriverReports reports = read(new PodReports("etl:a"), "\t phase: Running");
    assertThatThrownBy(reports::requireSuccess)
        .hasMessageContaining("etl:a was not seen to finish");

    read(reports, "\t phase: Succeeded", "Application status for spark-1 (phase: Running)");

    assertThatCode(reports::requireSuccess).doesNotThrowAnyException();
  }
}
