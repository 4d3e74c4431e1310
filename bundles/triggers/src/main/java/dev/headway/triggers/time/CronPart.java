package dev.headway.triggers.time;

import java.time.DayOfWeek;
import java.time.Month;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A field of a cron expression: its range, and the accepted ways to write its values. */
enum CronPart {
  SECOND(0, "second", 0, 59, List.of()),
  MINUTE(1, "minute", 0, 59, List.of()),
  HOUR(2, "hour", 0, 23, List.of()),
  DAY_OF_MONTH(3, "day of the month", 1, 31, List.of()),
  MONTH(4, "month", 1, 12, Stream.of(Month.values()).map(Month::name).toList()),
  DAY_OF_WEEK(
      5,
      "day of the week",
      1,
      7,
      IntStream.range(0, 7).mapToObj(day -> DayOfWeek.SUNDAY.plus(day).name()).toList()),
  YEAR(6, "year", 1970, 2199, List.of());

  private static final Pattern WORD = Pattern.compile("[A-Z]{4,}");
  private static final Pattern STEPPED = Pattern.compile("(\\*|\\d{0,4})(-\\d{1,4})?/(\\d{1,4})");

  /** The field's index in a Quartz expression. */
  final int position;

  final String label;
  final int min;
  final int max;

  @SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
  private final List<String> names;

  CronPart(int position, String label, int min, int max, List<String> names) {
    this.position = position;
    this.label = label;
    this.min = min;
    this.max = max;
    this.names = names;
  }

  /** Returns the field at an index. A five-field Unix expression has no seconds field. */
  static CronPart at(int index, int fieldCount) {
    return values()[fieldCount == 5 ? index + 1 : index];
  }

  private int span() {
    return max - min + 1;
  }

  /** Returns the value's name, such as MON, or the number if the field has no names. */
  String nameOf(int value) {
    return names.isEmpty() ? Integer.toString(value) : names.get(value - min).substring(0, 3);
  }

  /**
   * Rewrites forms that Quartz accepts and cron-utils does not, such as {@code 0/60} and {@code
   * MONDAY}, to equivalent ones. Whatever cron-utils accepts is unchanged, so stored schedules keep
   * their times.
   */
  String normalize(String field) {
    String normal =
        Stream.of(field.split(","))
            .filter(item -> !item.isEmpty())
            .map(
                item ->
                    normalizeStep(WORD.matcher(item).replaceAll(word -> abbreviate(word.group()))))
            .map(item -> this == DAY_OF_MONTH ? item.replaceFirst("^L-0+(W?)$", "L$1") : item)
            .collect(Collectors.joining(","));
    return normal.isEmpty() ? field : normal;
  }

  private String abbreviate(String word) {
    boolean isLast = this == DAY_OF_WEEK && word.endsWith("L");
    String name = isLast ? word.substring(0, word.length() - 1) : word;
    return names.stream().anyMatch(whole -> whole.startsWith(name))
        ? name.substring(0, 3) + (isLast ? "L" : "")
        : word;
  }

  private String normalizeStep(String item) {
    Matcher parts = STEPPED.matcher(item);
    if (!parts.matches()) {
      return item;
    }
    boolean hasStart = parts.group(1).matches("\\d+");
    boolean hasEnd = parts.group(2) != null;
    int start = hasStart ? Integer.parseInt(parts.group(1)) : min;
    int step = Integer.parseInt(parts.group(3));
    boolean isEndValid =
        !hasEnd || (hasStart && Integer.parseInt(parts.group(2).substring(1)) <= max);
    if ((step == 0 && hasStart && !hasEnd) || (min == 0 && step == span() && isEndValid)) {
      return Integer.toString(start);
    }
    if (this == YEAR && !hasEnd && start < min && step > 0) {
      return (min + Math.floorMod(start - min, step)) + "/" + step;
    }
    return item;
  }

  /** Whether a normalized field has only the forms that Quartz's or Unix's manual describes. */
  boolean isWellFormed(String field) {
    String value =
        "(\\d+"
            + names.stream().map(name -> "|" + name.substring(0, 3)).collect(Collectors.joining())
            + ")";
    String special =
        switch (this) {
          case DAY_OF_MONTH -> "|L(-0*([12]?\\d|30))?W?|\\d+W";
          case DAY_OF_WEEK -> "|" + value + "?L|" + value + "#[1-5]";
          default -> "";
        };
    Pattern item =
        Pattern.compile("(\\*|%1$s(-%1$s)?)(/\\d+)?|/\\d+%2$s".formatted(value, special));
    return field.equals("?") || Stream.of(field.split(",")).allMatch(item.asMatchPredicate());
  }

  /** Returns the error message for a field that cannot be parsed. */
  String errorMessage(String field) {
    for (String item : field.split(",", -1)) {
      Matcher parts = STEPPED.matcher(item);
      if (this != YEAR && parts.matches() && Integer.parseInt(parts.group(3)) > span()) {
        return "In 'cron', the step of '%1$s' is longer than the %2$d values that a %3$s has. A step does not carry over, so Quartz fires only at %3$s %4$s and not once in %5$s. Write %4$s, or give the schedule a period instead."
            .formatted(
                item,
                span(),
                label,
                parts.group(1).matches("\\d+") ? parts.group(1) : min,
                parts.group(3));
      }
    }
    return "In 'cron', '%s' is not a valid %s.".formatted(field, label);
  }
}
