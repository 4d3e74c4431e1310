package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.project.TriggerDefinition;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TriggerTest extends ProjectFixture {
  private static final String SCHEDULE = "schedule: {type: cron, value: '0 30 1 ? * *'}";

  @Test
  void aTriggerKeepsItsScheduleAndDependencies() throws IOException {
    ReadResult result =
        read(
            SCHEDULE
                + ", maxWaitMins: 5, triggerDependencies: [{name: a, type: kafka, params: {topic: t}}, {name: b, type: kafka, params: {topic: u}}]");

    assertThat(result.flow("main").trigger())
        .usingRecursiveComparison()
        .ignoringFields("origins")
        .isEqualTo(
            new TriggerDefinition(
                "0 30 1 ? * *",
                5,
                List.of(
                    new TriggerDefinition.Dependency("a", "kafka", Map.of("topic", "t")),
                    new TriggerDefinition.Dependency("b", "kafka", Map.of("topic", "u")))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"14401", "99999999999999999999"})
  void theWaitIsCappedAtTenDays(String minutes) throws IOException {
    assertThat(read(SCHEDULE + ", maxWaitMins: " + minutes).flow("main").trigger().maxWaitMinutes())
        .isEqualTo(14_400);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "maxWaitMins: 1 | no 'schedule'",
        "schedule: {type: rate, value: '0 0 1 ? * *'} | 'type: cron'",
        "schedule: {type: cron} | no 'value'",
        "schedule: {type: cron, value: '0 0 1 ? * *', zone: UTC} | 'zone' is not allowed",
        SCHEDULE + ", maxWaitMin: 1 | Did you mean 'maxWaitMins'?",
        SCHEDULE + ", maxWaitMins: 0 | at least 1",
        SCHEDULE + ", triggerDependencies: [{name: a, type: k}] | no 'maxWaitMins'",
        SCHEDULE + ", maxWaitMins: 1, triggerDependencies: [{type: k}] | no 'name'",
        SCHEDULE + ", maxWaitMins: 1, triggerDependencies: [{name: a}] | no 'type'",
        SCHEDULE
            + ", maxWaitMins: 1, triggerDependencies: [{name: a, type: k}, {name: a, type: l}] | the name 'a'",
        SCHEDULE
            + ", maxWaitMins: 1, triggerDependencies: [{name: a, type: k}, {name: b, type: k}] | same 'type' and 'params'"
      })
  void aFaultyTriggerIsAnError(String trigger, String message) throws IOException {
    read(trigger).hasOneError("main.flow:1", message);
  }

  private ReadResult read(String trigger) throws IOException {
    return project.flow("trigger: {" + trigger + "}\nnodes: [{name: a, type: noop}]").read();
  }
}
