package dev.headway.project.substitution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Properties from seeded random numbers. A failure names its seed. */
class DefaultPropertyResolverFuzzTest {
  private static final int SEEDS = Integer.getInteger("headway.seeds", 5000);
  private static final ZonedDateTime NOW = ZonedDateTime.parse("2024-03-05T07:08:09Z");
  private static final List<String> PLAIN =
      List.of("a", " ", "é", "$HOME ", "${a-b}", "${x:-y}", "{}", "\\", "'", "$(date +%F)", "%s");
  private static final List<String> FRAGMENTS =
      List.of(
          "${",
          "}",
          "${k0}",
          "${k1}",
          "${k2}",
          "k",
          "1",
          "0",
          "$",
          "$(",
          "$(",
          ")",
          ")",
          "(",
          "'",
          "\"",
          "+",
          "-",
          "/",
          "%",
          "*",
          "?",
          ":",
          ".",
          ",",
          "[",
          "]",
          "\\",
          " ",
          "null",
          "1e999",
          "9".repeat(30),
          "size(",
          "'a'.substring(",
          "'a'.replaceAll('",
          "new('java.util.Date'",
          "new('org.joda.time.DateTime')",
          ".toString('",
          ".plusYears(",
          "\0",
          "\uD83D");

  @Test
  void eachKeyResolvesToTheValueThatItWasBuiltFrom() throws InvalidJobException {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      Map<String, String> written =
          new HashMap<>(Map.of("script", "${k0} $(1+1) ${undefined}", "zero", "0"));
      Map<String, String> expected = new HashMap<>(written);
      for (int key = 0; key < 6; key++) {
        StringBuilder text = new StringBuilder();
        StringBuilder value = new StringBuilder();
        for (int parts = random.nextInt(5); parts > 0; parts--) {
          Part part = part(random, key, expected);
          text.append(part.text());
          value.append(part.value());
        }
        written.put("k" + key, text.toString());
        expected.put("k" + key, value.toString());
      }
      assertThat(
              new DefaultPropertyResolver().resolveAll(properties(written), Set.of("script"), NOW))
          .as("seed %d: %s", seed, written)
          .isEqualTo(expected);
    }
  }

  private record Part(String text, String value) {}

  /** A part refers only to earlier keys, so there is no cycle. */
  private static Part part(Random random, int key, Map<String, String> known) {
    int left = random.nextInt(100);
    int right = random.nextInt(100);
    String earlier = "k" + random.nextInt(Math.max(1, key));
    String plain = PLAIN.get(random.nextInt(PLAIN.size()));
    return switch (random.nextInt(key == 0 ? 4 : 6)) {
      case 0 -> new Part(plain, plain);
      case 1 -> new Part("${script}", known.get("script"));
      case 2 -> new Part("$(" + left + " * " + right + " + ${zero})", String.valueOf(left * right));
      case 3 ->
          new Part(
              "$($(" + left + " + 1) > " + right + " ? 'yes' : 'no')",
              left + 1 > right ? "yes" : "no");
      case 4 -> new Part("${" + earlier + "}", known.get(earlier));
      default -> new Part("${k${zero}}", known.get("k0"));
    };
  }

  @Test
  void nonsenseIsResolvedOrRefusedByItsKeyAndOneKeyAgreesWithAll() throws InvalidJobException {
    int refused = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      Map<String, String> written = new HashMap<>();
      for (int key = 0; key < 3; key++) {
        String fragments =
            random
                .ints(random.nextInt(8), 0, FRAGMENTS.size())
                .mapToObj(FRAGMENTS::get)
                .collect(Collectors.joining());
        written.put("k" + key, random.nextBoolean() ? fragments : "$(" + fragments + ")");
      }
      Map<String, Property> properties = properties(written);
      Map<String, String> all = new HashMap<>();
      Throwable refusal =
          catchThrowable(
              () ->
                  all.putAll(new DefaultPropertyResolver().resolveAll(properties, Set.of(), NOW)));
      if (refusal == null) {
        assertThat(all.keySet()).isEqualTo(written.keySet());
        assertThat(new DefaultPropertyResolver().resolve("k0", properties, NOW))
            .as("seed %d: %s", seed, written)
            .contains(all.get("k0"));
      } else {
        assertThat(refusal)
            .as("seed %d: %s", seed, written)
            .isInstanceOf(InvalidJobException.class)
            .message()
            .matches("(?s)'k\\d' \\(a\\.job\\) .*");
        refused++;
      }
    }
    assertThat(refused).isStrictlyBetween(0, SEEDS);
  }

  private static Map<String, Property> properties(Map<String, String> written) {
    return Property.from(Location.of("a.job"), written);
  }
}
