package dev.headway.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AttemptIdTest {
  private final RunKey run = new RunKey(7, 1_700_000_000_000L);
  private final AttemptId id = new AttemptId(new TaskId(run, 12, 3), 1);

  @Test
  void anIdIsWrittenAsItsRunJobTaskAndNumber() {
    assertThat(id).hasToString("7-1700000000000_12_3_1");
  }

  @Test
  void anIdReadsBackWithItsTaskAndRun() {
    AttemptId read = AttemptId.parse(id.toString()).orElseThrow();

    assertThat(read).isEqualTo(id);
    assertThat(read.run()).isEqualTo(run);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "7-1",
        "7-1_2_3",
        "7-1_2_3_4_5",
        "7_2_3_4",
        "7-1-1_2_3_4",
        "7-1_-2_3_4",
        "7-1_2_3_4.tmp",
        "7-1_9999999999_3_4",
        "7-1_2_3_9999999999"
      })
  void otherTextIsNoId(String text) {
    assertThat(AttemptId.parse(text)).isEmpty();
  }
}
