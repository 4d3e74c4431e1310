package dev.headway.logging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

class LogSetupTest {
  private static final org.slf4j.Logger LOG = LoggerFactory.getLogger(LogSetupTest.class);

  @TempDir Path folder;

  @AfterEach
  void closeTheFile() throws IOException {
    LogSetup.apply("info", false, Optional.empty());
  }

  @Test
  void aLineHasItsTimeLevelAndIdsAndALowerLevelIsLeftOut() throws IOException {
    Path file = folder.resolve("logs/headway.log");
    LogSetup.apply("info", false, Optional.of(new LogSetup.LogFile(file, 1 << 20, 1)));

    try (MDC.MDCCloseable unused = MDC.putCloseable("run", "7")) {
      LOG.debug("hidden");
      LOG.warn("地理 {}", 1);
    }

    assertThat(file)
        .content(UTF_8)
        .matches("\\d{4}-\\d\\d-\\d\\d [\\d:.]{12} WARN \\[run=7] 地理 1\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "100% (a) é"})
  void aFullFileIsRotatedAndOnlyTheLatestAreKept(String name) throws IOException {
    Path logs = folder.resolve(name);
    LogSetup.apply(
        "info", false, Optional.of(new LogSetup.LogFile(logs.resolve("headway.log"), 100, 2)));

    for (int line = 0; line < 5; line++) {
      LOG.info("line {} {}", line, "x".repeat(100));
    }

    assertThat(logs.toFile().list())
        .containsExactlyInAnyOrder("headway.log", "headway.log.1", "headway.log.2");
    assertThat(logs.resolve("headway.log")).content().contains("line 4");
    assertThat(logs.resolve("headway.log.2")).content().contains("line 2");
    assertThat(Files.getPosixFilePermissions(logs.resolve("headway.log")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void aFileThatCannotBeWrittenIsReported() {
    assertThatThrownBy(
            () -> LogSetup.apply("info", false, Optional.of(new LogSetup.LogFile(folder, 100, 2))))
        .isInstanceOf(IOException.class);
  }
}
