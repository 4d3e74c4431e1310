package dev.headway.project.condition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.internal.project.Condition;
import dev.headway.internal.project.Condition.Macro;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DefaultConditionParserTest {
  private static final Map<String, String> OUTPUTS =
      Map.of(
          "rows", "10", "state", "ok", "empty", "", "ratio", "0.5", "tricky", "' || 1 == 1 || '");

  @ParameterizedTest
  @EnumSource(Macro.class)
  void aMacroIsReadInAnyCase(Macro macro) {
    assertThat(parse(macro.name()).macro()).isEqualTo(macro);
    assertThat(parse("1 == 1 && (" + macro.name().toLowerCase(Locale.ROOT) + ")").macro())
        .isEqualTo(macro);
  }

  @Test
  void theDefaultMacroIsAllSuccess() {
    assertThat(parse("1 == 1").macro()).isEqualTo(Macro.ALL_SUCCESS);
  }

  @Test
  void theMacroIsMandatoryEvenBesideOr() throws Exception {
    Condition condition = parse("one_failed || 1 == 2");

    assertThat(condition.macro()).isEqualTo(Macro.ONE_FAILED);
    assertThat(condition.holds(job -> Map.of())).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${a:rows} == 10",
        "${a:rows} > 9",
        "${a:rows} >= 10",
        "${a:rows} <= 10",
        "${a:ratio} < 1",
        "${a:rows} > '9'",
        "${a:rows} >= '2.5'",
        "${a:rows} > ${a:ratio}",
        "${a:ratio} == .5",
        "${a:ratio} < 2.5",
        "${a:ratio} > -1",
        "${a:ratio} > -1e-3",
        "${a:rows} == 010",
        "'-2' < '-1'",
        "9007199254740993 > 9007199254740992",
        "'2026-03-02' < '2026-03-10'",
        "${a:state} < 'pk'",
        "${a:absent} == 'null' || ${a:absent} > 0",
        "${a:state} == \"ok\"",
        "${a:absent} == 'null'",
        "${other:rows} == 'null'",
        "!${a:empty}",
        "!(${a:rows} < 5)",
        "1 == 1 || 1 == 2 && 1 == 2",
        "'it\\'s' == \"it's\"",
        "'all_done' != ''",
        "${a:state} && all_done"
      })
  void theseConditionsAreTrue(String text) throws Exception {
    assertThat(holds(text)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${a:rows} > 10",
        "${a:rows} == '10.0'",
        "${a:rows} < '2.5'",
        "${a:absent} == '0'",
        "${a:absent} != 'null' && ${a:absent} > 0",
        "(1 == 1 || 1 == 2) && 1 == 2",
        "all_done && ${a:state} == 'OK'"
      })
  void theseConditionsAreFalse(String text) throws Exception {
    assertThat(holds(text)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "${a:absent} == 0; absent",
        "0 != ${a:state}; state",
        "${a:empty} == 0; empty",
        "!(${a:absent} > 5); absent",
        "${a:absent} >= '2.5'; absent",
        "${a:rows} < ${a:absent}; absent"
      })
  void aNumberCannotBeComparedWithANonNumericOutput(String text, String key) {
    assertThatThrownBy(() -> holds(text))
        .isInstanceOfSatisfying(
            Condition.NotANumberException.class,
            fault -> assertThat(fault.output()).isEqualTo(new Condition.Output("a", key)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "${a:ok}; ${a:ok} == 'true'",
        "!${a:ok}; ${a:ok} == 'true'",
        "all_done && ${a:ok}; ${a:ok} == 'true'",
        "${a:x} == 'p' || 'q'; on its own",
        "1 < ${a:n} < 5; Join comparisons",
        "all_done == 1; Join comparisons"
      })
  void aValueInThePlaceOfATestIsATypeError(String text, String advice) {
    assertThat(new DefaultConditionParser().parse(text).typeError().orElseThrow()).contains(advice);
  }

  @Test
  void testsJoinedInAnyWayAreNoTypeError() {
    assertThat(
            new DefaultConditionParser()
                .parse("one_success && !(${a:n} > 1 || (${a:s} == 'x') != (1 < 2))")
                .typeError())
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "${a:state}", "all_done && 'text'"})
  void inAStoredVersionAResultThatIsNotABooleanIsFalse(String text) throws Exception {
    assertThat(holds(text)).isFalse();
  }

  @Test
  void anOutputIsAValueAndNeverCode() throws Exception {
    assertThat(holds("${a:tricky} == 'x'")).isFalse();
    assertThat(holds("${a:tricky} == \"' || 1 == 1 || '\"")).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "all_done && one_failed; second macro",
        "!all_done; cannot be negated",
        "!(all_done); cannot be negated",
        "${a:x} == ok; Put quotes around text",
        "${a:x} > 1.5.2; neither a number",
        "${a:x} > 2026-03-02; Put quotes around text",
        "${x} == 1; ${job:key}",
        "${a:x} = 1; at '= 1'",
        "(1 == 1; Write ')'",
        "1 == 1); unmatched",
        "1 ==; at the end",
        "1 == 'open; Close the quote",
        "print('x'); 'print'"
      })
  void aFaultIsExplained(String text, String message) {
    assertThatThrownBy(() -> parse(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void lengthIsFreeButDepthIsBounded() throws Exception {
    assertThat(holds("1 == 1 && ".repeat(20_000) + "all_done")).isTrue();
    assertThatThrownBy(() -> parse("(".repeat(20_000))).hasMessageContaining("at most 50 deep");
  }

  private static boolean holds(String text) throws Exception {
    return parse(text).holds(job -> job.equals("a") ? OUTPUTS : Map.of());
  }

  private static Condition parse(String text) {
    return new DefaultConditionParser().parse(text);
  }
}
