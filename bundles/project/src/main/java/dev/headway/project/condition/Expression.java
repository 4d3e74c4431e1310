package dev.headway.project.condition;

import dev.headway.internal.project.Condition;
import dev.headway.internal.project.Condition.NotANumberException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A part of a condition. Its value is a String, a BigDecimal or a Boolean. */
sealed interface Expression {
  Object evaluate(Function<String, Map<String, String>> outputs) throws NotANumberException;

  /** Whether the expression is a test, which is one whose value is always true or false. */
  boolean isTest();

  /** Whether any part of the expression needs an output to be a number. */
  default boolean needsNumericOutput() {
    return false;
  }

  /** Returns an error if the expression uses a test as a value, or a value as a test. */
  default Optional<String> typeError() {
    return Optional.empty();
  }

  /** Like {@link #typeError}, for a position where a test is required. */
  default Optional<String> typeErrorAsTest() {
    return typeError()
        .or(
            () ->
                isTest()
                    ? Optional.empty()
                    : Optional.of(
                        this instanceof Output read
                            ? "%s is text, so on its own it is neither true nor false. Compare it, as in %s == 'true'."
                                .formatted(read.output(), read.output())
                            : "A number or a quoted string on its own is neither true nor false. Compare an output with it."));
  }

  /** A number, a quoted string, or the value true that replaces the macro. */
  record Constant(Object value) implements Expression {
    @Override
    public Object evaluate(Function<String, Map<String, String>> outputs) {
      return value;
    }

    @Override
    public boolean isTest() {
      return value instanceof Boolean;
    }
  }

  /** {@code ${job:key}}, which is the text {@code null} if the job has no such output. */
  record Output(Condition.Output output) implements Expression {
    @Override
    public Object evaluate(Function<String, Map<String, String>> outputs) {
      return outputs.apply(output.job()).getOrDefault(output.key(), "null");
    }

    @Override
    public boolean isTest() {
      return false;
    }
  }

  /** {@code !operand}. */
  record Not(Expression operand) implements Expression {
    @Override
    public boolean needsNumericOutput() {
      return operand.needsNumericOutput();
    }

    @Override
    public Object evaluate(Function<String, Map<String, String>> outputs)
        throws NotANumberException {
      return !Coercion.toBoolean(operand.evaluate(outputs));
    }

    @Override
    public boolean isTest() {
      return true;
    }

    @Override
    public Optional<String> typeError() {
      return operand.typeErrorAsTest();
    }
  }

  /**
   * Operators of one precedence, applied from the left. As a list, a long chain needs no deep
   * stack.
   */
  record Chain(Expression first, List<Link> links) implements Expression {
    @Override
    public boolean needsNumericOutput() {
      List<Expression> operands = operands();
      Operator operator = links.get(0).operator();
      boolean isNumeric =
          operator.isOrdering()
              || operands.stream()
                  .anyMatch(
                      part ->
                          part instanceof Constant constant
                              && constant.value() instanceof BigDecimal);
      return operands.stream()
          .anyMatch(part -> part.needsNumericOutput() || (isNumeric && part instanceof Output));
    }

    private List<Expression> operands() {
      return Stream.concat(Stream.of(first), links.stream().map(Link::operand)).toList();
    }

    @Override
    public Object evaluate(Function<String, Map<String, String>> outputs)
        throws NotANumberException {
      Object value = first.evaluate(outputs);
      Expression source = first;
      for (Link link : links) {
        if (!link.operator().isLogical()) {
          value =
              Comparison.holds(
                  link.operator(),
                  new Comparison.Side(source, value),
                  new Comparison.Side(link.operand(), link.operand().evaluate(outputs)));
          source = this;
        } else if (Coercion.toBoolean(value) == (link.operator() == Operator.AND)) {
          // The right side is evaluated only when it can change the result, so a test can guard a
          // comparison.
          value = link.operand().evaluate(outputs);
        }
      }
      return value;
    }

    @Override
    public boolean isTest() {
      return true;
    }

    @Override
    public Optional<String> typeError() {
      List<Expression> operands = operands();
      boolean isLogical = links.get(0).operator().isLogical();
      Optional<String> inner =
          operands.stream()
              .flatMap(part -> (isLogical ? part.typeErrorAsTest() : part.typeError()).stream())
              .findFirst();
      boolean comparesTestWithValue =
          !isLogical && (links.size() > 1 || first.isTest() != operands.get(1).isTest());
      return inner.isEmpty() && comparesTestWithValue
          ? Optional.of(
              "The result of a comparison is compared again. Join comparisons with &&, as in 1 < ${a:n} && ${a:n} < 5.")
          : inner;
    }
  }

  /** An operator and its right operand. */
  record Link(Operator operator, Expression operand) {}
}
