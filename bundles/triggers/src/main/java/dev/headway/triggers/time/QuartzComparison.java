package dev.headway.triggers.time;

import dev.headway.core.RefusedException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Refuses the expressions that Quartz 2.2.1 accepts but fires at other times than they specify,
 * because it ignores part of them. It is impossible to know which of the two readings the author
 * meant.
 */
final class QuartzComparison {
  /** Within a century the calendar repeats every 28 years, so comparing that many is enough. */
  private static final LocalDate FIRST_DAY = LocalDate.of(2001, 1, 1);

  private static final LocalDate END = FIRST_DAY.plusYears(28);

  /** Quartz reads the first three letters of a name, and after them only a range, # or L. */
  private static final Pattern NAMED = Pattern.compile("([A-Z]{3}(?:-[A-Z]{3}|#\\d|L)?).*");

  private static final Pattern MIXED_RANGE = Pattern.compile("(^|,)([A-Z]{3}-\\d|\\d+-[A-Z])");

  private static final List<CronPart> PARTS =
      List.of(CronPart.DAY_OF_MONTH, CronPart.MONTH, CronPart.DAY_OF_WEEK);

  private QuartzComparison() {}

  static void check(CronFields cron) {
    List<String> fields = cron.written();
    if (fields.size() == 5 || isRefusedByQuartz(fields)) {
      return;
    }
    for (CronPart part : PARTS) {
      String field = fields.get(part.position);
      String inQuartz = quartzReading(part, field);
      if (!inQuartz.equals(field) && !haveSameDays(cron, with(fields, part, inQuartz))) {
        throw refusal(field, inQuartz, plainReading(part, field));
      }
    }
    String day = quartzReading(CronPart.DAY_OF_MONTH, fields.get(CronPart.DAY_OF_MONTH.position));
    if (firesInShorterMonth(day, fields.get(CronPart.MONTH.position))) {
      throw refusal(
          day,
          "the weekday nearest that day and also on a Friday that ends a month which is one day too short",
          "the first of these only (the last weekday of every month is LW)");
    }
  }

  /**
   * Quartz treats the day after a month's last day as part of that month, and moves it back to
   * Friday if it is a Saturday. In February it does so only if its search did not come from
   * January.
   */
  private static boolean firesInShorterMonth(String day, String monthField) {
    if (!day.matches("(29|30|31)W")) {
      return false;
    }
    List<String> months = valuesOf(CronPart.MONTH, monthField);
    return day.equals("31W")
        ? !Collections.disjoint(months, List.of("APR", "JUN", "SEP", "NOV"))
        : months.contains("FEB") && !months.contains("JAN");
  }

  private static boolean isRefusedByQuartz(List<String> fields) {
    return PARTS.stream()
        .anyMatch(
            part -> {
              String field = fields.get(part.position);
              return MIXED_RANGE.matcher(field).find()
                  || field.matches(".*#.*#.*")
                  || (part != CronPart.MONTH && field.contains("L") && field.contains(","));
            });
  }

  private static RefusedException refusal(String field, String inQuartz, String here) {
    return RefusedException.invalid(
        "In 'cron', '%s' has two readings. Azkaban's Quartz fires on %s, and Headway would fire on %s. Write the one that you mean in another way."
            .formatted(field, inQuartz, here));
  }

  private static String quartzReading(CronPart part, String field) {
    String read =
        Stream.of(field.split(","))
            .filter(item -> !item.isEmpty())
            .map(item -> NAMED.matcher(item).replaceFirst("$1"))
            .collect(Collectors.joining(","));
    // In a list, Quartz applies W or # to the lowest value, and drops the other values.
    Matcher suffix = Pattern.compile(part == CronPart.DAY_OF_MONTH ? "W" : "#\\d").matcher(read);
    return read.contains(",") && suffix.find()
        ? valuesOf(part, read.replace(suffix.group(), "")).get(0) + suffix.group()
        : read;
  }

  private static String plainReading(CronPart part, String field) {
    String normal = part.normalize(field);
    return part != CronPart.MONTH && normal.matches(".*(#|\\dW|L).*")
        ? normal.replace(",", " and ")
        : String.join(",", valuesOf(part, normal));
  }

  /** Returns the values that a field matches. The field must have no L, W or #. */
  private static List<String> valuesOf(CronPart part, String field) {
    CronFields alone =
        with(
            List.of("0", "0", "0", part == CronPart.DAY_OF_WEEK ? "?" : "*", "*", "?"),
            part,
            field);
    // This January has 31 days, and begins on a Sunday.
    LocalDate first = LocalDate.of(2023, 1, 1);
    return IntStream.rangeClosed(part.min, part.max)
        .filter(
            value ->
                alone.matchesDay(
                    part == CronPart.MONTH ? first.withMonth(value) : first.withDayOfMonth(value)))
        .mapToObj(part::nameOf)
        .toList();
  }

  private static CronFields with(List<String> fields, CronPart part, String field) {
    List<String> changed = new ArrayList<>(fields);
    changed.set(part.position, field);
    return new CronFields(String.join(" ", changed));
  }

  private static boolean haveSameDays(CronFields one, CronFields other) {
    return FIRST_DAY.datesUntil(END).allMatch(day -> one.matchesDay(day) == other.matchesDay(day));
  }
}
