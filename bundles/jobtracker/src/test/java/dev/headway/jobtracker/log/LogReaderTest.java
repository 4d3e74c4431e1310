package dev.headway.jobtracker.log;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.log.LogPage;
import dev.headway.internal.log.RunLogs;
import dev.headway.jobtracker.fake.TestCluster;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogReaderTest {
  private static final String LINE = "a é 地 😀 z";

  private final TestCluster cluster = TestCluster.withSlots(1);
  private final RunLogs logs = cluster.site.logs;
  private final long runId = cluster.submit(flow("f", job("a").with("retries", "1")));

  @BeforeEach
  void print() {
    cluster.process("a").print(LINE);
    cluster.report();
  }

  private LogPage page(long offset, int length) {
    return logs.jobLog(runId, "a", OptionalInt.empty(), offset, length);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 7, Integer.MAX_VALUE})
  void pagesOfAnySizeAddUpToTheLog(int size) {
    StringBuilder text = new StringBuilder();
    for (LogPage page = page(0, size);
        page.length() > 0;
        page = page(page.offset() + page.length(), size)) {
      assertThat(page.text().getBytes(UTF_8)).hasSize(page.length());
      assertThat(page.length() <= size || page.text().codePoints().count() == 1).isTrue();
      text.append(page.text());
    }
    assertThat(text).hasToString(LINE + "\n");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 100})
  void aPageAskedForInsideACharacterStartsAtTheNext(int size) {
    byte[] log = (LINE + "\n").getBytes(UTF_8);
    for (int offset = 0; offset < log.length; offset++) {
      LogPage page = page(offset, size);
      assertThat(page.offset()).isBetween((long) offset, offset + 3L);
      assertThat(page.text())
          .isNotEmpty()
          .doesNotContain("\uFFFD")
          .isEqualTo(new String(log, (int) page.offset(), page.length(), UTF_8));
    }
  }

  @Test
  void aPagePastTheEndOrOfNoLengthIsEmpty() {
    int size = (LINE + "\n").getBytes(UTF_8).length;
    assertThat(page(1000, 10)).isEqualTo(new LogPage(1000, 0, "", size));
    assertThat(page(0, 0)).isEqualTo(new LogPage(0, 0, "", size));
  }

  @Test
  void eachAttemptHasItsOwnLogAndTheLatestIsTheDefault() {
    cluster.fail("a");
    cluster.process("a").print("again");
    cluster.report();
    assertThat(page(0, 100).text()).isEqualTo("again\n");
    assertThat(logs.jobLog(runId, "a", OptionalInt.of(0), 0, 100).text()).isEqualTo(LINE + "\n");
  }

  @Test
  void theRunsLogSaysWhatBecameOfEachJob() {
    cluster.fail("a");
    cluster.succeed("a");
    assertThat(logs.runLog(runId, 0, 10_000).text().lines().map(line -> LogLine.parse(line).text()))
        .containsExactly(
            "Run 1 of sales, version 1, submitted by bob; on failure: finishCurrent.",
            "The run is RUNNING.",
            "Job a is RUNNING.",
            "Job a failed, and is QUEUED for retry 1. It exited with code 1.",
            "Job a is RUNNING.",
            "Job a is SUCCEEDED.",
            "The run is SUCCEEDED.");
  }

  @Test
  void badRequestsAreRefusedByName() {
    assertThatThrownBy(() -> page(-1, 1))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("negative");
    assertThatThrownBy(() -> page(0, -1))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("negative");
    assertThatThrownBy(() -> logs.runLog(9, 0, 1)).hasMessage("There is no run 9.");
    assertThatThrownBy(() -> logs.jobLog(runId, "b", OptionalInt.empty(), 0, 1))
        .hasMessage("Run 1 has no job named 'b'.");
  }
}
