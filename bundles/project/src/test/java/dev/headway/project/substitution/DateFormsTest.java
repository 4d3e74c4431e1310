package dev.headway.project.substitution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.TimeZone;
import org.apache.commons.jexl2.JexlEngine;
import org.apache.commons.jexl2.MapContext;
import org.joda.time.DateTimeUtils;
import org.joda.time.DateTimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares with JEXL 2, as Azkaban runs it on a machine that is in the job's zone. */
@Isolated
class DateFormsTest {
  /** In the machine's zone it is still February at this instant. */
  private static final ZonedDateTime NOW =
      ZonedDateTime.parse("2024-03-01T07:08:09.012+08:00[Asia/Shanghai]");

  private static final TimeZone MACHINE = TimeZone.getTimeZone("Pacific/Honolulu");
  private static final TimeZone ORIGINAL = TimeZone.getDefault();
  private static final String DATE_TIME = "new('org.joda.time.DateTime')";
  private static final String DAY = "new('org.joda.time.LocalDate')";
  private static final String DATE = "new('java.util.Date', 1709248089012)";
  private static final String FORMAT = "new('java.text.SimpleDateFormat', 'yyyy-MM-dd HH')";

  @AfterEach
  void restoreTheMachine() {
    setZone(ORIGINAL);
    DateTimeUtils.setCurrentMillisSystem();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "new('org.joda.time.YearMonth')",
        "new('org.joda.time.YearMonth', 2026, 1).minusMonths(1).toString('yyyyMM')",
        "new('org.joda.time.YearMonth', '2024-03').toLocalDate(1).minusDays(1)",
        "new('org.joda.time.YearMonth', " + DAY + ").monthOfYear().getAsText()",
        "new('org.joda.time.YearMonth', 1709248089012)",
        "new('org.joda.time.MonthDay')",
        "new('org.joda.time.MonthDay', 2, 29).toLocalDate(2024)",
        "new('org.joda.time.LocalTime').hourOfDay",
        "new('org.joda.time.LocalTime', '07:08').plusMinutes(60)",
        "new('org.joda.time.LocalTime', 7, 8)",
        "new('org.joda.time.LocalDate', '2024-03-01').plusDays(1)",
        "new('org.joda.time.LocalDate', 2024, 3, 1).dayOfWeek().withMinimumValue()",
        "new('org.joda.time.LocalDateTime', '2024-03-01T10:20').toDateTime()",
        "new('org.joda.time.LocalDateTime', 2024, 3, 1, 10, 20).toDate()",
        "new('org.joda.time.DateMidnight').minusDays(1)",
        "new('org.joda.time.Instant')",
        "new('org.joda.time.Instant').toDateTime()",
        "new('org.joda.time.Interval', 0, 86400000).toDuration().getStandardDays()",
        "new('org.joda.time.Duration', new('org.joda.time.DateTime', '2024-01-01'), "
            + DATE_TIME
            + ").standardDays",
        "new('org.joda.time.Period', new('org.joda.time.LocalDate', '2023-01-01'), "
            + DAY
            + ").getMonths()",
        DATE_TIME + ".minus(new('org.joda.time.Period', 'P1D'))",
        DATE_TIME + ".minus(new('org.joda.time.Duration', 1000))",
        DATE_TIME + ".year",
        DATE_TIME + ".millis / 1000",
        DATE_TIME + ".toString('EEEE MMM', new('java.util.Locale', 'de'))",
        DATE_TIME + ".toDateMidnight()",
        DATE_TIME + ".toDate()",
        DATE_TIME + ".toGregorianCalendar().get(5)",
        "new('org.joda.time.DateTime', " + DATE + ").getDayOfMonth()",
        DAY + ".toDateTimeAtStartOfDay().getMillis()",
        DAY + ".toDateTimeAtCurrentTime()",
        DAY + ".toDateTime(new('org.joda.time.LocalTime', 6, 0))",
        DAY + ".toDate()",
        FORMAT + ".format(864000000)",
        FORMAT + ".format(" + DATE + ".getTime() - 24 * 60 * 60 * 1000)",
        FORMAT + ".format(" + DATE_TIME + ".minusDays(1).toDate())",
        FORMAT + ".format(new('java.sql.Date', 1709248089012))",
        FORMAT + ".parse('2024-03-01 07')",
        FORMAT + ".parse('2024-03-01 07').time",
        "new('java.text.SimpleDateFormat', 'MMMM', new('java.util.Locale', 'fr')).format("
            + DATE
            + ")",
        DATE + ".getDate() + '/' + " + DATE + ".month + '/' + " + DATE + ".getYear()",
        DATE + ".getHours() * 100 + " + DATE + ".getDay()",
        DATE + ".toString()",
        DATE + ".toInstant().toString()",
        "'at ' + " + DATE,
        "new('java.util.Date', 124, 2, 0)",
        "new('java.sql.Date', 1709248089012)",
        "new('java.sql.Timestamp', 1709248089000)",
        "new('java.util.GregorianCalendar', 2024, 1, 1).getActualMaximum(5)",
        "new('java.util.GregorianCalendar', 2024, 2, 1).getTime()",
        "new('java.util.GregorianCalendar', 2024, 2, 1).time",
        "new('java.text.DecimalFormat', '00').format(" + DATE_TIME + ".getMonthOfYear() - 1)",
        "new('java.lang.Integer', '08') + new('java.lang.Long', '3')"
      })
  void aDateFormGivesWhatJexl2Gives(String expression) throws InvalidJobException {
    setZone(TimeZone.getTimeZone(NOW.getZone()));
    DateTimeUtils.setCurrentMillisFixed(NOW.toInstant().toEpochMilli());
    Object expected = new JexlEngine().createExpression(expression).evaluate(new MapContext());
    String text = String.valueOf(expected);
    DateTimeUtils.setCurrentMillisSystem();

    assertThat(expected).isNotNull();
    assertThat(resolve(expression)).isEqualTo(text);
  }

  /** The JDK's own clock cannot be set for a comparison. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "new('java.util.Date'); Fri Mar 01 07:08:09 CST 2024",
        "new('java.util.GregorianCalendar').get(2); 2",
        "new('java.util.GregorianCalendar').getTimeInMillis(); 1709248089012"
      })
  void theJdksClassesTakeTheJobsTime(String expression, String result) throws InvalidJobException {
    assertThat(resolve(expression)).isEqualTo(result);
  }

  private static String resolve(String expression) throws InvalidJobException {
    setZone(MACHINE);
    Property property = new Property("$(" + expression + ")", Location.of("a.job"));
    return new DefaultPropertyResolver().resolve("key", Map.of("key", property), NOW).orElseThrow();
  }

  private static void setZone(TimeZone zone) {
    TimeZone.setDefault(zone);
    DateTimeZone.setDefault(DateTimeZone.forTimeZone(zone));
  }
}
