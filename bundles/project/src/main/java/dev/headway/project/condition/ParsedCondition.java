package dev.headway.project.condition;

import dev.headway.internal.project.Condition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A condition that is ready to be evaluated, from any thread. */
public final class ParsedCondition implements Condition {
  private final Macro macro;
  private final Expression expression;
  private final List<Output> outputs;

  ParsedCondition(Macro macro, Expression expression, Set<Output> outputs) {
    this.macro = macro;
    this.expression = expression;
    this.outputs = List.copyOf(outputs);
  }

  @Override
  public Macro macro() {
    return macro;
  }

  @Override
  public boolean holds(Function<String, Map<String, String>> outputs) throws NotANumberException {
    return expression.evaluate(outputs) instanceof Boolean result && result;
  }

  @Override
  public List<Output> outputs() {
    return outputs;
  }

  /**
   * Returns an error if the condition uses a value as a test or a test as a value. An upload
   * refuses that, but the parser accepts it, because stored versions must still load.
   */
  public Optional<String> typeError() {
    return expression.typeErrorAsTest();
  }

  /** Whether the condition compares an output with a number, or orders it. */
  public boolean needsNumericOutput() {
    return expression.needsNumericOutput();
  }
}
