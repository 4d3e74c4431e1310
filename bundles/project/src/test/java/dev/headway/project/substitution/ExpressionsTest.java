package dev.headway.project.substitution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import java.time.ZonedDateTime;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionsTest {
  private static final ZonedDateTime NOW =
      ZonedDateTime.parse("2024-03-01T07:08:09.012+08:00[Asia/Shanghai]");
  private static final String DATE_TIME = "new('org.joda.time.DateTime')";

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "$(1+2); 3",
        "$(7/2); 3",
        "$(08 + 09); 17",
        "$('08 new(1)' + 'x'); 08 new(1)x",
        "$(7.0/2); 3.5",
        "$(-1 % 7); 6",
        "$((1+2)*3); 9",
        "$(2147483647 + 1); 2147483648",
        "a$(1+$(2*3))b$(1); a7b1",
        "$('a' + 'b'); ab",
        "$('1' + '2'); 3",
        "$('n' + 1); n1",
        "$(2 > 1 ? 'yes' : 'no'); yes",
        "$(1 lt 2 and true); true",
        "$('2024-03-01'.substring(0, 4)); 2024",
        "$('2024-03-01'.replace('-', '')); 20240301",
        "$('a1b2'.replaceAll('[0-9]', '_')); a_b_",
        "$('x'.toUpperCase()); X",
        "$(size('abc')); 3",
        "$('(a)' + 'b'); (a)b",
        "it's $(1+2); it's 3",
        "`:) $(1+2) (`; `:) 3 (`"
      })
  void arithmeticAndStringsAreEvaluated(String text, String result) throws InvalidJobException {
    assertThat(resolve(text)).isEqualTo(result);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        DATE_TIME + "; 2024-03-01T07:08:09.012+08:00",
        DATE_TIME + ".minusDays(1).toString('yyyy-MM-dd'); 2024-02-29",
        "new(\"org.joda.time.DateTime\").plusHours(20).toString(\"yyyyMMddHH\"); 2024030203",
        DATE_TIME + ".minusMonths(1).dayOfMonth().withMaximumValue().getDayOfMonth(); 29",
        DATE_TIME + ".withTimeAtStartOfDay().getMillis() / 1000; 1709222400",
        DATE_TIME + ".toLocalDate(); 2024-03-01",
        DATE_TIME + ".withZone(" + DATE_TIME + ".getZone().forID('UTC')).toString('dd HH'); 29 23",
        "new('org.joda.time.DateTime', '2020-01-01T00:00:00.000+08:00').minusDays(1).toString('yyyy'); 2019",
        "new('org.joda.time.DateTime', 2020, 1, 31, 0, 0).plusMonths(1).toString('MM/dd'); 02/29",
        "new('org.joda.time.DateTime', 0).toString('HH'); 08",
        "new('org.joda.time.LocalDate').minusWeeks(1); 2024-02-23",
        "new('java.text.SimpleDateFormat', 'yyyyMMdd HH').format(new('java.util.Date')); 20240301 07",
        "new('java.util.Date').getTime(); 1709248089012"
      })
  void datesUseTheJobsTimeAndZone(String expression, String result) throws InvalidJobException {
    assertThat(resolve("$(" + expression + ")")).isEqualTo(result);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$(date)",
        "bash -c 'echo $(date +%u)'",
        "$(ls | wc -l)",
        "$(cat $(ls))",
        "$((i + 1))",
        "$(./run.sh)",
        "$(< file)",
        "$(1 +)",
        "$(1 + x)",
        "$(1+2",
        "$()",
        "$(null)",
        "$(true; ls)",
        "$(\"$tool\" -v)",
        "$(7z l a.zip)",
        "$((2 ** 3))",
        "$((1 << 3))",
        "$((10#08 + 1))",
        "$((n > 1 ? a : b))",
        "$(newgrp staff)",
        "$(python3 -c 'print(Decimal.new(1))')",
        "$(\"$ruby\" -e 'puts Time.new(2024)')",
        "awk '{print $(NF-1), $(length(x))}'",
        "$(date +%F"
      })
  void whatIsNoExpressionIsLeftForTheShell(String text) throws InvalidJobException {
    assertThat(resolve(text)).isEqualTo(text);
  }

  @Test
  void aShellCommandDoesNotStopItsNeighboursBeingEvaluated() throws InvalidJobException {
    assertThat(resolve("$(1+1) $(seq $(1+2)) $(date)")).isEqualTo("2 $(seq 3) $(date)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "new('java.io.File', '.').exists()",
        "new('java.lang.StringBuilder', 'x').toString()",
        "new('java.lang.Object').toString()",
        "new('java.lang.' + 'Thread').getName()",
        "new java.lang.StringBuilder('x').toString()",
        "new('javax.naming.CompositeName').size()",
        "''.getClass().getName()",
        "''.class.name",
        "''.class.forName('java.lang.System').getName()",
        "(1).getInteger('java.specification.version')",
        DATE_TIME + ".getClass().getName()",
        DATE_TIME + ".getZone().getProvider().toString()",
        DATE_TIME + ".now().getYear()",
        DATE_TIME + ".toGregorianCalendar().toString()",
        "(1).TYPE.toString()"
      })
  void noOtherClassCanBeReached(String expression) {
    assertIsNotEvaluated("$(" + expression + ")");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'x'.repeat(2000000000)",
        "'%2000000000d'.formatted(1)",
        "size(1 .. 2000000000)",
        "1h << 2000000000",
        "1e999999999b + 1",
        "'1e999999999' * 1b",
        "'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'.replaceAll('(.*a){30}b', '')",
        "'a' =~ '(a+)+'",
        "(() -> 1)()",
        "true ? while(true) 1 : 2",
        "((((((((((((1))))))))))))",
        "'aaaaaaaaaa'.replace('a', 'aaaaaaaaaa').replace('a', 'aaaaaaaaaa').replace('a', 'aaaaaaaaaa').replace('a', 'aaaaaaaaaa')"
      })
  void whatCouldRunAwayIsNotEvaluated(String expression) {
    assertIsNotEvaluated("$(" + expression + ")");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "$(" + DATE_TIME + ".minusDay(1)); Did you mean 'minusDays'?",
        "$(" + DATE_TIME + ".minusDays('1')); 'minusDays' cannot be called",
        "$(" + DATE_TIME + ".toString(yyyyMMdd)); 'yyyyMMdd' is not in quotes",
        "$(" + DATE_TIME + ".toString('yyyy-MM-ddTHH')); Illegal pattern component: T",
        "$(" + DATE_TIME + ".toString('yyyy'); not all closed",
        "$(" + DATE_TIME + ".toString('yyyy)); syntax",
        "$(" + DATE_TIME + ".dayOfMonth()); not a text, a number or a date",
        "$(new('org.joda.time.Datetime')); Did you mean 'org.joda.time.DateTime'?",
        "$(new('java.time.LocalDate')); Did you mean 'org.joda.time.LocalDate'?",
        "$(new(‘org.joda.time.DateTime’)); typographic quotes",
        "`$(new('org.joda.time.DateTime',\u00a00))`; no-break space",
        "$(new org.joda.time.DateTime()); Write an object as",
        "$(New('org.joda.time.DateTime')); Write 'new'",
        "$(org.joda.time.DateTime.now()); Write the present as",
        "$(new('org.joda.time.LocalDate', '2024-02-30')); must be in the range",
        "$(new('org.joda.time.LocalDate', 2024-03-01)); is a subtraction",
        "$(new('org.joda.time.LocalDate', 20240301)); not read as a date",
        "$(new('org.joda.time.DateTime', '20240301')); not read as a date",
        "$(new('java.util.Date', 2024, 3, 1)); from 1900",
        "$(new('java.text.SimpleDateFormat', 'yyyyMMdd').parse('20240231')); not a date",
        "$(logical('-1 day', 'yyyy')); is not a shift",
        "$(logical('-1day')); is not a shift",
        "$(logicl('yyyy')); Did you mean 'logical'?",
        "$(logcal('yyyy')); Did you mean 'logical'?",
        "$(1 - logical()); cannot be evaluated",
        "$(2024-03-01.replace('-', '')); is a subtraction",
        "$(orders.toUpperCase()); 'orders' is not in quotes",
        "$(prod == 'prod' ? 1 : 2); 'prod' is not in quotes",
        "$('abc'.substring(7)); cannot be evaluated",
        "$(10 / 0); divides by zero",
        "$(10 % 0); divides by zero"
      })
  void anExpressionWithoutAValueFailsWithItsCause(String text, String cause) {
    assertThatThrownBy(() -> resolve("run " + text))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageStartingWith("'key' (a.job) has the expression")
        .hasMessageContaining(cause);
  }

  @Test
  void anExpressionPastTheLimitOfLengthFails() {
    assertThatThrownBy(() -> resolve("$(" + DATE_TIME + ".plusDays(1)".repeat(200) + ")"))
        .hasMessageContaining("2,000 characters");
  }

  @Test
  void theCauseIsWithheldIfItCouldShowASecret() {
    Map<String, Property> properties =
        Property.from(
            Location.of("a.job"),
            Map.of(
                "key", "$(new('org.joda.time.DateTime', '${login}'))",
                "login", "${secret.db}",
                "secret.db", "swordfish"));

    assertThatThrownBy(() -> new DefaultPropertyResolver().resolve("key", properties, NOW))
        .hasMessageContaining("cannot be evaluated")
        .hasMessageNotContaining("swordfish");
  }

  /** Text that is clearly an expression must fail. Any other text must be left for the shell. */
  private static void assertIsNotEvaluated(String text) {
    try {
      assertThat(resolve(text)).isEqualTo(text).doesNotContain("new");
    } catch (InvalidJobException refusal) {
      assertThat(refusal).hasMessageContaining("cannot be evaluated");
    }
  }

  private static String resolve(String text) throws InvalidJobException {
    return new DefaultPropertyResolver()
        .resolve("key", Map.of("key", new Property(text, Location.of("a.job"))), NOW)
        .orElseThrow();
  }
}
