package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headway.core.RefusedException;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.run.Occasion;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.secret.SecretParameters;
import dev.headway.project.parameter.DefaultParameterChecker;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParameterValuesTest extends ProjectFixture {

  private static final Occasion MARCH_2 =
      Occasion.manual(Instant.parse("2026-03-02T04:00:00Z").toEpochMilli(), ZoneOffset.UTC);

  private RunOptions check(String declarations, RunOptions options) throws IOException {
    FlowDefinition flow =
        new TestProject(folder)
            .flow(
                "parameters: "
                    + declarations
                    + "\nconfig: {db.password: hunter2hunter2}\nnodes: [{name: a, type: noop}]")
            .readClean()
            .flow("main");
    return new DefaultParameterChecker().check(flow, options, MARCH_2);
  }

  private Map<String, String> check(String declarations, Map<String, String> given)
      throws IOException {
    return check(declarations, RunOptions.DEFAULT.withParameters(given)).parameters();
  }

  private String refusal(String declarations, Map<String, String> given) {
    Throwable refusal = catchThrowable(() -> check(declarations, given));
    assertThat(refusal)
        .isInstanceOfSatisfying(
            RefusedException.class,
            known -> assertThat(known.kind()).isEqualTo(RefusedException.Kind.INVALID));
    return refusal.getMessage();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      type: string                 | any ${text} at all
      type: string                 | ``
      pattern: '[a-z]{2}'          | de
      type: integer                | -12
      type: integer                | $(logical('+0d', 'HH'))
      type: number                 | 1.5e-3
      type: boolean                | false
      type: date                   | 2024-02-29
      type: date                   | ${headway.logical.date}
      type: date, default: ''      | ``
      type: datetime               | 2026-03-02T04:00
      type: datetime               | ${headway.interval.start}
      choices: [yes, 010]          | 010
      """)
  void aValueOfItsTypeIsStoredAsItWasGiven(String declaration, String value) throws Exception {
    assertThat(check("{p: {" + declaration + "}}", Map.of("p", value)))
        .isEqualTo(Map.of("p", value));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      pattern: '[a-z]{2}'          | DE                  | Did you mean 'de'?
      pattern: '[a-z]{2}'          | de; rm              | that matches '[a-z]{2}'.
      type: integer                | 1,000               | Did you mean '1000'?
      type: integer                | 1.5                 | such as 12.
      type: integer                | 9999999999999999999 | such as 12.
      type: integer                | ` 7`                | Did you mean '7'?
      type: number                 | 0,5                 | Did you mean '0.5'?
      type: number                 | 1,500               | such as 0.5.
      type: number                 | NaN                 | such as 0.5.
      type: boolean                | Yes                 | Did you mean 'true'?
      type: date                   | 2026/3/7            | Did you mean '2026-03-07'?
      type: date                   | 20260307            | Did you mean '2026-03-07'?
      type: date                   | 07.03.2026          | such as 2026-03-02.
      type: date                   | 2026-02-29          | such as 2026-03-02.
      type: date                   | ``                  | is empty, but must be a date such as 2026-03-02.
      type: date                   | ${headway.logical.dat} | Did you mean 'headway.logical.date'?
      type: date                   | $(logical('-1d', 'yyyyMMdd')) | Did you mean '2026-03-01'?
      type: datetime               | 2026-03-02 04:00    | Did you mean '2026-03-02T04:00'?
      type: datetime               | 2026-03-02T25:00    | 04:00:00+01:00.
      choices: [full, delta]       | detla               | Did you mean 'delta'?
      type: string, required: true | ` `                 | is empty, but must be text.
      type: secret                 | ``                  | is empty, but must be a secret.
      """)
  void anyOtherValueIsRefusedWithASuggestionIfOneIsCertain(
      String declaration, String value, String ending) {
    assertThat(refusal("{p: {" + declaration + "}}", Map.of("p", value)))
        .startsWith("The parameter 'p' ")
        .endsWith(ending);
  }

  @Test
  void aMisspeltNameIsNotAlsoReportedAsMissing() {
    assertThat(refusal("{day: {required: true}}", Map.of("dya", "x")))
        .isEqualTo("Flow main has no parameter 'dya'. Did you mean 'day'?");
  }

  @Test
  void missingAndUndeclaredParametersAreReportedTogether() {
    assertThat(
            refusal(
                "{day: {type: date, required: true, description: The day to load.}, n: {}}",
                Map.of("db.password", "x")))
        .contains(
            "no parameter 'db.password'. Its parameters: day, n.",
            "needs the parameter 'day' (The day to load)",
            "${headway.logical.date}");
  }

  @Test
  void theKeysThatControlARunNeedNoDeclaration() throws Exception {
    Map<String, String> controls =
        Map.of("retries", "2", "flow.max.retries", "1", "headway.queue", "q", "secret.db", "x");

    assertThat(check("{}", controls)).isEqualTo(controls);
    assertThat(refusal("{}", Map.of("headway.queu", "q"))).contains("It takes none.");
  }

  @Test
  void aDefaultThatUsesAnotherParameterIsCheckedWithItsValue() {
    assertThat(
            refusal(
                "{first: {required: true}, last: {type: date, default: '${first}'}}",
                Map.of("first", "soon")))
        .contains("'last' comes to 'soon'");
  }

  @Test
  void aValueForOneJobIsCheckedToo() {
    assertThatThrownBy(
            () ->
                check(
                    "{n: {type: integer}}",
                    RunOptions.DEFAULT.withNodeProperties(Map.of("a", Map.of("n", "x")))))
        .hasMessageContaining("'n' for a is 'x'");
  }

  @Test
  void aValueThatIsDataIsNotEvaluated() {
    assertThat(
            refusal(
                "{n: {type: integer}}", Map.of("n", "$(1 + 1)", JobOutputs.dataMarker("n"), "")))
        .contains("is '$(1 + 1)'");
  }

  @Test
  void aRefusalShowsNoSecretInAnyForm() {
    assertThat(refusal("{n: {type: integer}}", Map.of("n", "$('${db.password}'.toUpperCase())")))
        .doesNotContainIgnoringCase("hunter");
    assertThat(
            refusal(
                "{n: {type: integer}, pin: {type: secret}}", Map.of("n", "x${pin}", "pin", "abc")))
        .doesNotContain("abc");
    assertThat(refusal("{api_token: {pattern: '[0-9]+'}}", Map.of("api_token", "abc")))
        .doesNotContain("abc");
  }

  @Test
  void aSecretParameterIsStoredUnderAKeyThatIsMaskedWhateverItsName() throws Exception {
    String declarations = "{dsn: {type: secret, required: true}}";

    Map<String, String> stored = check(declarations, Map.of("dsn", "a$b"));

    assertThat(stored.entrySet())
        .filteredOn(entry -> entry.getValue().equals("a$b"))
        .singleElement()
        .matches(entry -> Masks.hidesWhole(entry.getKey(), entry.getValue()));
    assertThat(SecretParameters.shown(stored, Masks.NONE)).isEqualTo(Map.of("dsn", Masks.MASK));
    assertThat(check(declarations, stored)).isEqualTo(stored);
    assertThat(SecretParameters.valueOf("dsn", check(declarations, Map.of("secret.dsn", "a$b"))))
        .isEqualTo("a$b");
    assertThat(check(declarations, Map.of("dsn", "${secret.db}")))
        .isEqualTo(Map.of("dsn", "${secret.db}"));
  }

  @Test
  @Timeout(60)
  void aPatternThatWouldMakeABacktrackingMatcherHangEnds() {
    assertThat(refusal("{p: {pattern: '(a*)*(a*)*(a*)*b'}}", Map.of("p", "a".repeat(10_000))))
        .contains("that matches");
  }

  @Test
  void aSecretThatDiffersFromItsParameterInCaseIsRefused() {
    assertThat(refusal("{dsn: {type: secret, required: true}}", Map.of("secret.DSN", "x")))
        .startsWith("The secret 'DSN'")
        .endsWith("Rename the secret.");
  }
}
