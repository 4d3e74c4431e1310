package dev.headway.project.expression;

import static dev.headway.project.text.MessageText.quote;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds a letter of the wrong case in a date pattern, which gives a plausible but wrong date. */
public final class DatePatterns {
  private record Mistake(Pattern shape, String advice) {
    Mistake(String shape, String advice) {
      this(Pattern.compile(shape), advice);
    }
  }

  private static final Pattern PATTERN =
      Pattern.compile(
          "(SimpleDateFormat['\"]\\s*+,|\\.toString\\(|\\blogical\\((?:\\s*+['\"][+-][^,]{1,40}+,)?)"
              + "\\s*+['\"]([^'\"]{1,100}+)");

  private static final List<Mistake> MISTAKES =
      List.of(
          new Mistake(
              "[yY]{2}[-/._]?mm|dd[-/._]?mm[-/._]?[yY]{2}", "mm is the minute. The month is MM."),
          new Mistake(
              "MM[-/._]?DD(?!D)|(?<!D)DD[-/._]?MM",
              "DD is the day of the year. The day of the month is dd."),
          new Mistake("HH:MM|HH[-._]?MM[-._]?[sS]{2}", "MM is the month. The minute is mm."));

  /** Only for SimpleDateFormat, because in Joda's patterns YYYY is the ordinary year. */
  private static final Mistake WEEK_YEAR =
      new Mistake(
          "YY.?MM|MM.?(dd.?)?YY",
          "YYYY is the year of the week, which differs around New Year. The year is yyyy.");

  private DatePatterns() {}

  /** Describes the mistake, if there is one, as a phrase that follows the key's name. */
  public static Optional<String> mistakeIn(String value) {
    return PATTERN.matcher(value).results().flatMap(use -> mistakeIn(use).stream()).findFirst();
  }

  private static Optional<String> mistakeIn(MatchResult use) {
    String pattern = use.group(2);
    return MISTAKES.stream()
        .filter(mistake -> mistake.shape().matcher(pattern).find())
        .findFirst()
        .or(
            () ->
                Optional.of(WEEK_YEAR)
                    .filter(mistake -> use.group(1).startsWith("SimpleDateFormat"))
                    .filter(mistake -> mistake.shape().matcher(pattern).find()))
        .map(
            mistake ->
                "has the date pattern %s, in which %s".formatted(quote(pattern), mistake.advice()));
  }
}
