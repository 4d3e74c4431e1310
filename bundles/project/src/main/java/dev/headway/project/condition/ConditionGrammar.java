package dev.headway.project.condition;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.internal.project.Condition;
import dev.headway.internal.project.Condition.Macro;
import dev.headway.project.condition.Expression.Chain;
import dev.headway.project.condition.Expression.Constant;
import dev.headway.project.condition.Expression.Link;
import dev.headway.project.condition.Expression.Not;
import dev.headway.project.condition.Expression.Output;
import dev.headway.project.finding.SpellingSuggester;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses one condition by recursive descent. */
final class ConditionGrammar {
  private static final int MAX_DEPTH = 50;
  private static final List<String> MACROS =
      Arrays.stream(Macro.values()).map(macro -> macro.name().toLowerCase(Locale.ROOT)).toList();

  private final ConditionTokenizer tokens;
  private final Set<Condition.Output> outputs = new LinkedHashSet<>();
  private @Nullable Macro macro;

  /** Whether only parentheses have been read since the last {@code !}. */
  private boolean negating;

  ConditionGrammar(ConditionTokenizer tokens) {
    this.tokens = tokens;
  }

  ParsedCondition condition() {
    Expression expression = chain(0, 0);
    if (!tokens.atEnd()) {
      throw tokens.syntaxError(
          tokens.peek(")")
              ? "Remove the unmatched ')'"
              : "Write one of &&, ||, ==, !=, <, <=, > and >=");
    }
    return new ParsedCondition(macro == null ? Macro.ALL_SUCCESS : macro, expression, outputs);
  }

  private Expression chain(int precedence, int depth) {
    if (precedence > Operator.HIGHEST_PRECEDENCE) {
      return operand(depth);
    }
    Expression first = chain(precedence + 1, depth);
    List<Link> links = new ArrayList<>();
    for (Operator operator = takeOperator(precedence);
        operator != null;
        operator = takeOperator(precedence)) {
      links.add(new Link(operator, chain(precedence + 1, depth)));
    }
    return links.isEmpty() ? first : new Chain(first, List.copyOf(links));
  }

  private @Nullable Operator takeOperator(int precedence) {
    for (Operator operator : Operator.values()) {
      if (operator.precedence() == precedence && tokens.take(operator.symbol())) {
        return operator;
      }
    }
    return null;
  }

  private Expression operand(int depth) {
    if (depth > MAX_DEPTH) {
      throw tokens.syntaxError("Nest parentheses and '!' at most " + MAX_DEPTH + " deep");
    }
    if (tokens.take("!")) {
      negating = true;
      return new Not(operand(depth + 1));
    }
    if (tokens.take("(")) {
      Expression inner = chain(0, depth + 1);
      if (!tokens.take(")")) {
        throw tokens.syntaxError("Write ')' or an operator");
      }
      return inner;
    }
    Expression value = value();
    negating = false;
    return value;
  }

  private Expression value() {
    Optional<Condition.Output> output = tokens.takeOutput();
    if (output.isPresent()) {
      outputs.add(output.get());
      return new Output(output.get());
    }
    if (tokens.peek("$")) {
      throw tokens.syntaxError("Write a job's output as ${job:key}");
    }
    return tokens
        .takeString()
        .map(Constant::new)
        .or(() -> tokens.takeNumber().map(Constant::new))
        .or(() -> tokens.takeWord().map(this::word))
        .orElseThrow(
            () -> tokens.syntaxError("Write a macro, ${job:key}, a number or a quoted string"));
  }

  private Constant word(String word) {
    int index = MACROS.indexOf(word.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new IllegalArgumentException(
          "%s is neither a number nor a macro (%s). Put quotes around text.%s"
              .formatted(
                  quote(word),
                  String.join(", ", MACROS),
                  new SpellingSuggester().suggestion(word, MACROS)));
    }
    if (negating) {
      throw new IllegalArgumentException(
          String.format(
              "A macro cannot be negated. Remove the '!' before %s, and choose another" + " macro.",
              quote(word)));
    }
    if (macro != null) {
      throw new IllegalArgumentException(quote(word) + " is a second macro. Keep only one.");
    }
    macro = Macro.valueOf(word.toUpperCase(Locale.ROOT));
    return new Constant(true);
  }
}
