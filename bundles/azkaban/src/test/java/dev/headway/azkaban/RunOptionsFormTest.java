package dev.headway.azkaban;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.headway.core.RefusedException;
import dev.headway.http.Parameters;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.run.RunOptions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunOptionsFormTest {
  @Test
  void missingBlankAndUnrelatedParametersGiveTheDefaults() {
    assertThat(read(Map.of("flow", "daily"))).isEqualTo(RunOptions.DEFAULT);
    assertThat(read(Map.of("failureAction", "", "concurrentOption", " ", "disabled", "")))
        .isEqualTo(RunOptions.DEFAULT);
  }

  @ParameterizedTest
  @CsvSource({
    "finishCurrent, FINISH_CURRENTLY_RUNNING",
    "finishPossible, FINISH_ALL_POSSIBLE",
    "cancelImmediately, CANCEL_ALL"
  })
  void aFailureActionOverrulesTheFlowsOnlyIfAskedTo(String name, FailureAction action) {
    RunOptions plain = read(Map.of("failureAction", name));

    assertThat(plain.failureAction()).isEqualTo(action);
    assertThat(plain.overridesFailureAction()).isFalse();
    assertThat(read(Map.of("failureAction", name, "failureActionOverride", "true")))
        .isEqualTo(RunOptions.DEFAULT.withFailureAction(action));
  }

  @ParameterizedTest
  @CsvSource({"skip, SKIP", "ignore, IGNORE", "concurrent, IGNORE", "queue, QUEUE"})
  void theConcurrentOptionIsRead(String option, RunOptions.Concurrency expected) {
    assertThat(read(Map.of("concurrentOption", option)).concurrency()).isEqualTo(expected);
  }

  @Test
  void aPipelineNeedsItsLevel() {
    assertThat(read(Map.of("concurrentOption", "pipeline", "pipelineLevel", "2")).level())
        .isEqualTo(2);
    assertRefused(Map.of("concurrentOption", "pipeline"), "pipelineLevel");
    assertRefused(Map.of("concurrentOption", "pipeline", "pipelineLevel", "4"), "pipelineLevel");
  }

  @Test
  void addressesCountOnlyWithTheirOverride() {
    assertThat(
            read(Map.of(
                    "successEmails",
                    "a@x.org",
                    "failureEmails",
                    "B@x.org; c@x.org d@x.org",
                    "failureEmailsOverride",
                    "true",
                    "notifyFailureFirst",
                    "false"))
                .mail())
        .isEqualTo(new MailOptions(null, List.of("b@x.org", "c@x.org", "d@x.org"), false, false));
  }

  @Test
  void disabledNodesBecomeNestedIds() {
    String json =
        "[\"load\", 7, {\"id\": \"inner\", \"children\": [\"check\", {\"id\": \"deep\", \"children\": [\"x\"]}]}]";

    assertThat(read(Map.of("disabled", json)).disabled())
        .containsExactly("load", "7", "inner:check", "inner:deep:x");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "load",
        "[\"load\"",
        "{}",
        "[null]",
        "[[\"a\"]]",
        "[{\"id\": \"a\"}]",
        "[{\"children\": []}]",
        "[] []"
      })
  void aMalformedListOfDisabledNodesIsRefused(String json) {
    assertRefused(Map.of("disabled", json), "'disabled' must be a JSON array");
  }

  @Test
  void anEndlesslyNestedListOfDisabledNodesIsRefused() {
    String json = "[{\"id\": \"a\", \"children\": ".repeat(20_000) + "[]" + "}]".repeat(20_000);

    assertRefused(Map.of("disabled", json), "'disabled' must be a JSON array");
  }

  @Test
  void flowParametersKeepTheirKeysAndValuesAsGiven() {
    assertThat(read(Map.of("flowOverride[day]", " 5 ", "flowOverride[list[0]]", "")).parameters())
        .containsOnly(entry("day", " 5 "), entry("list[0]", ""));
  }

  @Test
  void runtimePropertiesGoToTheirNodesAndThoseOfRootToTheFlow() {
    RunOptions options =
        read(
            Map.of(
                "runtimeProperty[ROOT][day]",
                "5",
                "runtimeProperty[inner:load][a]",
                "1",
                "runtimeProperty[inner:load][b[0]]",
                "2"));

    assertThat(options.parameters()).containsOnly(entry("day", "5"));
    assertThat(options.nodeProperties())
        .containsOnly(entry("inner:load", Map.of("a", "1", "b[0]", "2")));
  }

  @Test
  void theTwoWaysOfGivingPropertiesCannotBeMixed() {
    assertRefused(
        Map.of("flowOverride[a]", "1", "runtimeProperty[ROOT][b]", "2"), "cannot be mixed");
  }

  private static void assertRefused(Map<String, String> form, String reason) {
    assertThatThrownBy(() -> read(form))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refusal -> assertThat(refusal.kind()).isEqualTo(RefusedException.Kind.INVALID))
        .hasMessageContaining(reason);
  }

  private static RunOptions read(Map<String, String> form) {
    return RunOptionsForm.read(new Parameters(form));
  }
}
