package dev.headway.project.condition;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Pattern;

/** Conversions between the values of a condition: strings, numbers and booleans. */
final class Coercion {
  /** Bounded, because an output can hold a million digits and parsing them takes quadratic time. */
  static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d{1,1000}+(\\.\\d{0,1000}+)?|\\.\\d{1,1000}+)([eE][+-]?\\d{1,4}+)?");

  private static final Pattern HEXADECIMAL = Pattern.compile("0[xX]\\p{XDigit}{1,1000}");

  private Coercion() {}

  static boolean toBoolean(Object value) {
    return value instanceof String text
        ? !text.isEmpty()
        : toNumber(value).orElseThrow().signum() != 0;
  }

  /** Uses exact arithmetic, so that two different ids of 19 digits never compare as equal. */
  static Optional<BigDecimal> toNumber(Object value) {
    if (value instanceof BigDecimal number) {
      return Optional.of(number);
    }
    if (value instanceof Boolean truth) {
      return Optional.of(truth ? BigDecimal.ONE : BigDecimal.ZERO);
    }
    String text = value.toString().strip();
    if (HEXADECIMAL.matcher(text).matches()) {
      return Optional.of(new BigDecimal(new BigInteger(text.substring(2), 16)));
    }
    return DECIMAL.matcher(text).matches() ? Optional.of(new BigDecimal(text)) : Optional.empty();
  }
}
