package dev.headway.project.expression;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.regex.Pattern;
import org.apache.commons.jexl3.JexlArithmetic;
import org.jspecify.annotations.Nullable;

/** JEXL 3's arithmetic, changed back where JEXL 2, which Azkaban uses, gives another result. */
final class Jexl2Arithmetic extends JexlArithmetic {
  private static final int MAX_SCALE = 1000;
  private static final Pattern INTEGER = Pattern.compile("([+-]?\\d+)?");
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");

  Jexl2Arithmetic() {
    super(false);
  }

  /**
   * The engine asks for a strict copy of the arithmetic, but JEXL 2's is lenient, so this instance
   * is returned.
   */
  @Override
  protected JexlArithmetic createWithOptions(boolean strict, MathContext context, int scale) {
    return this;
  }

  /** Two strings are added as numbers if both look like numbers, and only otherwise joined. */
  @Override
  public Object add(Object left, Object right) {
    if (left instanceof String first && right instanceof String second) {
      Number firstNumber = numberIn(first);
      Number secondNumber = numberIn(second);
      if (firstNumber == null || secondNumber == null) {
        return first + second;
      }
      return firstNumber instanceof BigInteger whole
              && secondNumber instanceof BigInteger otherWhole
          ? narrowBigInteger(left, right, whole.add(otherWhole))
          : super.add(firstNumber.doubleValue(), secondNumber.doubleValue());
    }
    return super.add(left, right);
  }

  @Override
  public Object divide(Object left, Object right) {
    refuseZero(right);
    return super.divide(left, right);
  }

  /** JEXL 2 gives 0.0 for a division by zero, which would look like a valid result. */
  private void refuseZero(Object divisor) {
    if (toDouble(divisor) == 0) {
      throw new ExpressionException("It divides by zero.");
    }
  }

  /** The remainder of whole numbers is never negative. */
  @Override
  public Object mod(Object left, Object right) {
    refuseZero(right);
    if (isFloatingPointNumber(left)
        || isFloatingPointNumber(right)
        || left instanceof BigDecimal
        || right instanceof BigDecimal) {
      return super.mod(left, right);
    }
    return narrowBigInteger(left, right, toBigInteger(left).mod(toBigInteger(right)));
  }

  /** A short text such as 1e999999999 can stand for a number of any size. */
  @Override
  protected BigDecimal toBigDecimal(boolean strict, Object value) {
    BigDecimal number =
        value instanceof String text && !text.isEmpty()
            ? new BigDecimal(text)
            : super.toBigDecimal(strict, value);
    if (Math.abs((long) number.scale()) > MAX_SCALE) {
      throw new ArithmeticException("too large an exponent");
    }
    return number;
  }

  private static @Nullable Number numberIn(String text) {
    if (INTEGER.matcher(text).matches()) {
      return text.isEmpty() ? BigInteger.ZERO : new BigInteger(text);
    }
    return DECIMAL.matcher(text).matches() ? Double.valueOf(text) : null;
  }
}
