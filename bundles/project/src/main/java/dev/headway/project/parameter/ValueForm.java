package dev.headway.project.parameter;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.ParameterDefinition;
import dev.headway.project.finding.SpellingSuggester;
import dev.headway.project.text.MessageText;
import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The form that a parameter's type asks of its value. Jobs get a value exactly as it was given, so
 * each type accepts only the spelling that a job can rely on, and suggests it for a near miss.
 */
public record ValueForm(ParameterDefinition parameter) {

  public static final String INTEGER = "-?[0-9]{1,18}";
  public static final String NUMBER = "-?([0-9]+(\\.[0-9]+)?|\\.[0-9]+)([eE][-+]?[0-9]{1,2})?";
  public static final String DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}";
  public static final String DATETIME =
      DATE + "T[0-9]{2}:[0-9]{2}(:[0-9]{2}(\\.[0-9]{1,9})?)?(Z|[-+][0-9]{2}:[0-9]{2})?";

  private static final int MAX_LISTED_CHOICES = 20;
  private static final int MAX_CHECKED_LENGTH = 16_000;
  private static final Pattern YEAR_FIRST =
      Pattern.compile("(\\d{4})(?:[-/.](\\d\\d?)[-/.](\\d\\d?)|(\\d\\d)(\\d\\d))(?:[T ].*)?");

  /** Returns whether any text will do, so that a value need not be known before the run starts. */
  boolean acceptsAnyText() {
    return parameter.type() == ParameterDefinition.Type.SECRET
        || (parameter.type() == ParameterDefinition.Type.STRING && parameter.pattern() == null);
  }

  boolean accepts(String value) {
    return value.length() <= MAX_CHECKED_LENGTH
        && switch (parameter.type()) {
          case STRING ->
              parameter.pattern() == null || ParameterPattern.matches(parameter.pattern(), value);
          case INTEGER -> value.matches(INTEGER);
          case NUMBER -> value.matches(NUMBER);
          case BOOLEAN -> value.equals("true") || value.equals("false");
          case DATE -> value.matches(DATE) && parses(value, DateTimeFormatter.ISO_LOCAL_DATE);
          case DATETIME ->
              value.matches(DATETIME) && parses(value, DateTimeFormatter.ISO_DATE_TIME);
          case CHOICE -> parameter.choices().contains(value);
          case SECRET -> true;
        };
  }

  private static boolean parses(String value, DateTimeFormatter format) {
    try {
      format.parse(value);
      return true;
    } catch (DateTimeException noSuchDay) {
      return false;
    }
  }

  /** Describes an acceptable value, as a phrase that follows "must be". */
  String expected() {
    List<String> choices = parameter.choices();
    return switch (parameter.type()) {
      case STRING ->
          parameter.pattern() == null ? "text" : "text that matches " + quote(parameter.pattern());
      case INTEGER -> "a whole number such as 12";
      case NUMBER -> "a number such as 0.5";
      case BOOLEAN -> "true or false";
      case DATE -> "a date such as 2026-03-02";
      case DATETIME -> "a date and a time such as 2026-03-02T04:00 or 2026-03-02T04:00:00+01:00";
      case CHOICE ->
          "one of "
              + choices.stream()
                  .limit(MAX_LISTED_CHOICES)
                  .map(MessageText::quote)
                  .collect(Collectors.joining(", "))
              + (choices.size() > MAX_LISTED_CHOICES ? " and more" : "");
      case SECRET -> "a secret";
    };
  }

  /** Returns the acceptable value that was probably meant. */
  Optional<String> suggestionFor(String value) {
    String text =
        Normalizer.normalize(value, Normalizer.Form.NFKC).strip().replaceAll("^['\"]|['\"]$", "");
    Stream<String> respelt =
        switch (parameter.type()) {
          case STRING -> Stream.of(text.toLowerCase(Locale.ROOT), text.toUpperCase(Locale.ROOT));
          case INTEGER -> Stream.of(text.replaceAll("^\\+|[,_ ](?=\\d{3}\\b)|\\.0{1,2}$", ""));
          // In 1,500 the comma could separate either thousands or decimals.
          case NUMBER -> Stream.of(text.replaceAll("^\\+", "").replaceFirst(",(?!\\d{3}$)", "."));
          case BOOLEAN ->
              Stream.of(
                  text.replaceFirst("(?i)^(true|yes|y|on|1)$", "true")
                      .replaceFirst("(?i)^(false|no|n|off|0)$", "false"));
          case DATE -> asIsoDate(text).stream();
          case DATETIME -> Stream.of(text.replaceFirst(" +", "T"), text + "T00:00");
          case CHOICE -> new SpellingSuggester().nearest(text, parameter.choices()).stream();
          case SECRET -> Stream.empty();
        };
    return Stream.concat(Stream.of(text), respelt).filter(this::accepts).findFirst();
  }

  /** A date that starts with its day or its month is ambiguous, and gets no suggestion. */
  private static Optional<String> asIsoDate(String text) {
    Matcher date = YEAR_FIRST.matcher(text);
    if (!date.matches()) {
      return Optional.empty();
    }
    int month = date.group(2) == null ? 4 : 2;
    return Optional.of(
        String.join(
            "-",
            date.group(1),
            StringUtils.leftPad(date.group(month), 2, '0'),
            StringUtils.leftPad(date.group(month + 1), 2, '0')));
  }
}
