package dev.headway.project.condition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headway.internal.project.Condition;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Conditions from seeded random numbers. A failure names its seed. */
class DefaultConditionParserFuzzTest {
  private static final int SEEDS = Integer.getInteger("headway.seeds", 5000);
  private static final Map<String, String> OUTPUTS =
      Map.of("k0", "0", "k1", "1", "k2", "2", "k10", "10");
  private static final List<String> FRAGMENTS =
      List.of(
          "(",
          ")",
          "!",
          "&&",
          "||",
          "&",
          "|",
          "==",
          "=",
          "!=",
          "<",
          ">=",
          "'",
          "\"",
          "\\",
          "\\u",
          "\\x",
          "${",
          "}",
          ":",
          "$",
          "${a:k1}",
          "${:}",
          "one_failed",
          "ALL_DONE",
          "1",
          "08",
          "9".repeat(400),
          "-",
          ".",
          "e",
          " ",
          "\n",
          "\0",
          "é",
          "٣",
          "\uD83D",
          "%s");

  private static final int OR = 0;
  private static final int AND = 1;
  private static final int COMPARISON = 2;
  private static final int ATOM = 3;

  /**
   * A condition's text, the precedence of its outermost operator, and its value by the rules of the
   * manual.
   */
  private record Sample(String text, int binding, boolean value) {
    String within(int outer) {
      return binding < outer ? "(" + text + ")" : text;
    }
  }

  private record Operand(String text, int number) {}

  @Test
  void aWellFormedConditionEvaluatesLikeItsTree() throws Exception {
    for (int seed = 0; seed < SEEDS; seed++) {
      Sample sample = sample(new Random(seed), 5);
      assertThat(new DefaultConditionParser().parse(sample.text()).holds(job -> OUTPUTS))
          .as("seed %d: %s", seed, sample.text())
          .isEqualTo(sample.value());
    }
  }

  @Test
  void aMutatedConditionIsRefusedWithAMessageOrCanBeEvaluated() {
    int refused = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      StringBuilder text = new StringBuilder(sample(random, 2).text());
      for (int mutations = 1 + random.nextInt(3); mutations > 0; mutations--) {
        int at = random.nextInt(text.length() + 1);
        text.replace(at, at + random.nextInt(3), pick(random, FRAGMENTS));
      }
      Throwable refusal = catchThrowable(() -> new DefaultConditionParser().parse(text.toString()));
      if (refusal == null) {
        assertThat(
                catchThrowable(
                    () ->
                        new DefaultConditionParser().parse(text.toString()).holds(job -> OUTPUTS)))
            .as("seed %d: %s", seed, text)
            .matches(fault -> fault == null || fault instanceof Condition.NotANumberException);
      } else {
        // A subclass, such as NumberFormatException, would carry a library's message and not
        // Headway's.
        assertThat(refusal)
            .as("seed %d: %s", seed, text)
            .isExactlyInstanceOf(IllegalArgumentException.class)
            .message()
            .isNotBlank();
        refused++;
      }
    }
    assertThat(refused).isStrictlyBetween(0, SEEDS);
  }

  private static Sample sample(Random random, int depth) {
    if (depth == 0 || random.nextInt(4) == 0) {
      return comparison(random);
    }
    Sample left = sample(random, depth - 1);
    Sample right = sample(random, depth - 1);
    return switch (random.nextInt(4)) {
      case 0 ->
          new Sample(
              left.within(OR) + spaced(random, "||") + right.within(OR),
              OR,
              left.value() || right.value());
      case 1 ->
          new Sample(
              left.within(AND) + spaced(random, "&&") + right.within(AND),
              AND,
              left.value() && right.value());
      case 2 -> new Sample("!" + left.within(ATOM), ATOM, !left.value());
      default -> new Sample("(" + spaced(random, left.text()) + ")", ATOM, left.value());
    };
  }

  private static Sample comparison(Random random) {
    Operand left = operand(random);
    Operand right = operand(random);
    int order = Integer.compare(left.number(), right.number());
    Map<String, Boolean> results =
        new TreeMap<>(
            Map.of(
                "==",
                order == 0,
                "!=",
                order != 0,
                "<",
                order < 0,
                "<=",
                order <= 0,
                ">",
                order > 0,
                ">=",
                order >= 0));
    String operator = pick(random, List.copyOf(results.keySet()));
    return new Sample(
        left.text() + spaced(random, operator) + right.text(), COMPARISON, results.get(operator));
  }

  private static Operand operand(Random random) {
    int number = pick(random, List.of(0, 1, 2, 10));
    String form = pick(random, List.of("N", "'N'", "\"N\"", "${a:kN}"));
    return new Operand(form.replace("N", String.valueOf(number)), number);
  }

  private static String spaced(Random random, String text) {
    List<String> gaps = List.of("", " ", "  ", "\t", "\n");
    return pick(random, gaps) + text + pick(random, gaps);
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
