package dev.headway.jobtracker;

import static dev.headway.jobtracker.fake.NodeSpec.flow;
import static dev.headway.jobtracker.fake.NodeSpec.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Strictness;
import dev.headway.jobtracker.fake.NodeSpec;
import dev.headway.jobtracker.fake.TestSite;
import dev.headway.jobtracker.graph.RunGraph;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestCheckTest {
  private static final NodeSpec FLOW = flow("f", job("drop_table"), flow("inner", job("publish")));

  private final TestSite site = new TestSite(Map.of());

  private List<String> check(NodeSpec flow, RunOptions options, Strictness strictness) {
    return new RequestCheck(site.properties, 2)
        .check(site.upload(flow.toProject(), "f"), options, strictness);
  }

  private static RunOptions disabling(String... names) {
    return RunOptions.DEFAULT.withDisabled(List.of(names));
  }

  private List<String> give(String key, NodeSpec flow) {
    return check(flow, RunOptions.DEFAULT.withParameters(Map.of(key, "2")), Strictness.STRICT);
  }

  @ParameterizedTest
  @CsvSource({
    "drop-table, drop_table",
    "DropTable, drop_table",
    "drop_tabel, drop_table",
    "publish, inner:publish"
  })
  void aNearMissOrABareInnerNameIsAlwaysRefused(String given, String meant) {
    for (Strictness strictness : Strictness.values()) {
      assertThatThrownBy(() -> check(FLOW, disabling(given), strictness))
          .hasMessageEndingWith("Did you mean '" + meant + "'?");
    }
  }

  @Test
  void anyOtherUnknownNameIsRefusedUnlessTheClientIsAzkabans() {
    RunOptions forNoJob =
        RunOptions.DEFAULT.withNodeProperties(Map.of("elsewhere", Map.of("k", "v")));

    for (RunOptions options : List.of(disabling("elsewhere"), forNoJob)) {
      assertThatThrownBy(() -> check(FLOW, options, Strictness.STRICT))
          .hasMessageEndingWith("Its jobs: drop_table, inner, inner:publish.");
      assertThat(check(FLOW, options, Strictness.LENIENT))
          .singleElement()
          .asString()
          .contains("no effect");
    }
  }

  @Test
  void aRunWithNothingToDoIsRefused() {
    assertThatThrownBy(() -> check(FLOW, disabling("drop_table", "inner"), Strictness.LENIENT))
        .hasMessageContaining("nothing to run");
    assertThat(check(FLOW, disabling("drop_table"), Strictness.STRICT)).isEmpty();
  }

  @Test
  void aParameterThatEveryUserSetsForItselfIsRefusedWithWhatToUse() {
    NodeSpec flow =
        flow(
                "f",
                job("load").with("day", "1").with("command", "load ${path}"),
                job("other").with("command", "true"))
            .with("path", "/data/${day}");

    assertThatThrownBy(() -> give("day", flow))
        .hasMessageContainingAll("no effect", "--set load:day=", "nodeProperties");
    assertThat(
            check(flow, RunOptions.DEFAULT.withParameters(Map.of("day", "2")), Strictness.LENIENT))
        .isEmpty();
  }

  @Test
  void aFlowAroundTheJobsCanShadowItToo() {
    assertThatThrownBy(
            () ->
                give(
                    "day",
                    flow(
                        "f",
                        flow("inner", job("load").with("command", "${day}")).with("day", "1"))))
        .hasMessageContaining("--set inner:load:day=");
  }

  @Test
  void aParameterThatSomeJobWouldSeeIsAccepted() {
    NodeSpec own = job("load").with("day", "1").with("retries", "1").with("command", "${day}");

    assertThat(give("day", flow("f", own, job("report").with("command", "${day}")))).isEmpty();
    assertThat(give("day", flow("f", own, job("report")).with("env.DAY", "${day}"))).isEmpty();
    assertThat(give("retries", flow("f", own, job("report")))).isEmpty();
    assertThat(give("region", flow("f", own))).isEmpty();
    assertThat(give("headway.plan", flow("f", own))).isEmpty();
    assertThat(give("db.port", flow("f", job("a").with("command", "${db.host}")))).isEmpty();
    assertThat(give("day2", flow("f", job("a").with("command", "${day1}")))).isEmpty();
  }

  @Test
  void whereParametersBeatAJobsOwnKeysNoneIsShadowed() {
    TestSite eager = new TestSite(Map.of("azkaban.executor.runtimeProps.override.eager", "true"));
    RunGraph graph =
        eager.upload(
            flow("f", job("load").with("day", "1").with("command", "${day}")).toProject(), "f");

    assertThat(
            new RequestCheck(eager.properties, 2)
                .check(
                    graph,
                    RunOptions.DEFAULT.withParameters(Map.of("day", "2")),
                    Strictness.STRICT))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "retries, three, cannot be read",
    "timeout, 2, a number and a unit",
    "headway.spread, yes, true or false",
    "headway.pool, ${pool}, before substitution",
    "headway.memroy, 4g, headway.memory",
    "timout, 1m, timeout",
    "retrys, 3, retries"
  })
  void aControlThatNoRunCouldReadIsRefused(String key, String value, String advice) {
    for (RunOptions options :
        List.of(
            RunOptions.DEFAULT.withParameters(Map.of(key, value)),
            RunOptions.DEFAULT.withNodeProperties(Map.of("drop_table", Map.of(key, value))))) {
      assertThatThrownBy(() -> check(FLOW, options, Strictness.STRICT))
          .hasMessageContaining(advice);
    }
  }

  @Test
  void aParameterNamedAfterAVariableOfTheEnvironmentIsRefused() {
    assertThatThrownBy(() -> give("DAY", flow("f", job("a")).with("env.DAY", "1")))
        .hasMessageContaining("it uses 'env.DAY'");
  }

  @ParameterizedTest
  @CsvSource({"inner, false", "other, false", "inner:load, true"})
  void aPropertyForANodeMustReachAJobThatUsesIt(String node, boolean isAccepted) {
    NodeSpec flow =
        flow(
            "f",
            job("other"),
            flow("inner", job("load").with("day", "1").with("command", "${day}")));
    RunOptions options = RunOptions.DEFAULT.withNodeProperties(Map.of(node, Map.of("day", "2")));

    assertThat(catchThrowable(() -> check(flow, options, Strictness.STRICT)) == null)
        .isEqualTo(isAccepted);
  }

  @Test
  void aProjectsOwnTimeoutCanHaveAnyValue() {
    assertThat(give("timeout", flow("f", job("a").with("command", "curl -m ${timeout}"))))
        .isEmpty();
    assertThat(give("timeout", flow("f", job("a")).with("timeout", "30"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Start_Day", "start-day", "startDay", "strat_day"})
  void aMisspeltParameterIsRefused(String key) {
    assertThatThrownBy(
            () ->
                give(
                    key,
                    flow("f", job("a").with("command", "${start_day}")).with("start_day", "1")))
        .hasMessageContaining("it uses 'start_day'");
  }
}
