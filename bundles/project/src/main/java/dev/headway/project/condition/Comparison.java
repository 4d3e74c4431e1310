package dev.headway.project.condition;

import dev.headway.internal.project.Condition.NotANumberException;
import java.math.BigDecimal;
import java.util.Optional;

/** Decides whether two values are compared as numbers or as text, and compares them. */
final class Comparison {
  /** A value, and the expression that gave it. */
  record Side(Expression source, Object value) {}

  private Comparison() {}

  static boolean holds(Operator operator, Side left, Side right) throws NotANumberException {
    Optional<BigDecimal> first = Coercion.toNumber(left.value());
    Optional<BigDecimal> second = Coercion.toNumber(right.value());
    boolean areStrings = left.value() instanceof String && right.value() instanceof String;
    if (!areStrings || (operator.isOrdering() && (first.isPresent() || second.isPresent()))) {
      if (first.isPresent() && second.isPresent()) {
        return operator.accepts(first.get().compareTo(second.get()));
      }
      if ((first.isEmpty() ? left : right).source() instanceof Expression.Output read) {
        throw new NotANumberException(read.output());
      }
    }
    return areStrings
        ? operator.accepts(left.value().toString().compareTo(right.value().toString()))
        : operator == Operator.NOT_EQUAL;
  }
}
