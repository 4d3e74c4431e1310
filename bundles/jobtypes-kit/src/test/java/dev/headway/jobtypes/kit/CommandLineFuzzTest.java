package dev.headway.jobtypes.kit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Tests command splitting on random input. A failure reports the seed that reproduces it. */
class CommandLineFuzzTest {
  private static final int SEEDS = Integer.getInteger("headway.seeds", 5000);
  private static final String CHARACTERS = "ab  ''\"\"\\\t\n|>&;`$*é";

  @Test
  void anyArgumentsSurviveQuotingAndWarnOfNothing() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      List<String> arguments = new ArrayList<>();
      StringBuilder text = new StringBuilder(" ".repeat(random.nextInt(2)));
      for (int count = random.nextInt(5); count > 0; count--) {
        String argument = text(random, 1 + random.nextInt(8));
        arguments.add(argument);
        text.append(
            random.nextBoolean()
                ? "'" + argument.replace("'", "'\"'\"'") + "'"
                : '"' + argument.replace("\"", "\"'\"'\"") + '"');
        text.append(" ".repeat(1 + random.nextInt(3)));
      }
      assertThat(CommandLine.split(text.toString()))
          .as("seed %d: %s", seed, text)
          .isEqualTo(new CommandLine(arguments, Optional.empty()));
    }
  }

  @Test
  void anyTextIsSplitAsAPatternOfTheSameRulesSplitsIt() {
    Pattern quoted = Pattern.compile("'([^']*)'?|\"([^\"]*)\"?");
    Pattern word = Pattern.compile("(?:[^ '\"]|" + quoted.pattern() + ")+");
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      String text = text(random, random.nextInt(30));
      List<String> expected =
          word.matcher(text)
              .results()
              .map(found -> quoted.matcher(found.group()).replaceAll("$1$2"))
              .filter(found -> !found.isEmpty())
              .toList();
      CommandLine line = CommandLine.split(text);

      assertThat(line.arguments()).as("seed %d: %s", seed, text).isEqualTo(expected);
      String bare = quoted.matcher(text).replaceAll("_");
      assertThat(line.operator().isPresent())
          .as("seed %d: %s", seed, text)
          .isEqualTo(bare.matches("(?s).*([|>`]|&&|[;&] ).*|.*[;&]\n?"));
    }
  }

  private static String text(Random random, int length) {
    return random
        .ints(length, 0, CHARACTERS.length())
        .mapToObj(index -> CHARACTERS.substring(index, index + 1))
        .collect(Collectors.joining());
  }
}
