package dev.headway.project.substitution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DefaultPropertyResolverTest {
  private static final ZonedDateTime NOW = ZonedDateTime.parse("2024-03-05T07:08:09Z");

  private final Map<String, Property> properties = new LinkedHashMap<>();

  @Test
  void namesAreReplacedRecursively() throws InvalidJobException {
    set("path", "${root.dir}/${Day_1}/${Day_1}");
    set("root.dir", "/${地区}");
    set("地区", "east");
    set("Day_1", "5");

    assertThat(resolveAll())
        .containsEntry("path", "/east/5/5")
        .containsEntry("root.dir", "/east")
        .hasSize(4);
  }

  @Test
  void aNameMayBeBuiltFromAnother() throws InvalidJobException {
    set("host", "${host.${stage}}");
    set("stage", "test");
    set("host.test", "small");

    assertThat(resolveAll()).containsEntry("host", "small");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${a-b}",
        "${x:-y}",
        "$HOME",
        "${}",
        "${open",
        "${ a }",
        "{a}",
        "$",
        "awk '{print $1}'"
      })
  void anythingElseStaysLiteral(String text) throws InvalidJobException {
    set("key", text);

    assertThat(resolveAll()).containsEntry("key", text);
  }

  @Test
  void thereIsNoEscape() throws InvalidJobException {
    set("key", "\\${a} $${a}");
    set("a", "1");

    assertThat(resolveAll()).containsEntry("key", "\\1 $1");
  }

  @Test
  void theEnvironmentIsNotConsulted() {
    set("key", "${PATH}");

    assertRefused("'${PATH}', which is not defined");
  }

  @Test
  void anUndefinedNameFailsEvenInAnUnusedKeyAndIsLocated() {
    set("table", "orders");
    set("unused", "${tabel}");

    assertRefused("'unused' (a.job:2)", "Did you mean 'table'?");
  }

  @Test
  void aKeyCannotExtendItself() {
    set("a", "${a}x");

    assertRefused("'a' (a.job:1)", "a -> a");
  }

  @Test
  void aCycleIsReportedWithItsPath() {
    set("entry", "${a}");
    set("a", "${b}");
    set("b", "${a}");

    assertRefused("(a -> b -> a)");
  }

  @Test
  void aVerbatimValueIsTextWhereverItIsUsed() throws InvalidJobException {
    set("script", "echo ${HOME} $(1+2)");
    set("copy", "${script} $(1+2)");

    assertThat(new DefaultPropertyResolver().resolveAll(properties, Set.of("script"), NOW))
        .containsEntry("script", "echo ${HOME} $(1+2)")
        .containsEntry("copy", "echo ${HOME} $(1+2) 3");
  }

  @Test
  void oneKeyResolvesWhateverIsWrongWithTheOthers() throws InvalidJobException {
    set("retries", "$(${base} + 1)");
    set("base", "2");
    set("broken", "${nowhere}");

    assertThat(new DefaultPropertyResolver().resolve("retries", properties, NOW)).contains("3");
    assertThat(new DefaultPropertyResolver().resolve("absent", properties, NOW)).isEmpty();
  }

  @Test
  void aValueThatKeepsDoublingIsRefused() {
    setDoublingKeys(60, "x");

    assertRefused("'k21'", "1,048,576 characters");
  }

  @Test
  void doublingNothingIsNoWork() throws InvalidJobException {
    setDoublingKeys(150, "");

    assertThat(resolveAll()).containsEntry("k150", "");
  }

  @Test
  void manyLargeValuesAreRefusedTogether() {
    set("large", "x".repeat(1 << 20));
    IntStream.range(0, 17).forEach(index -> set("copy" + index, "${large}"));

    assertRefused("'copy16'", "16,777,216 characters");
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 1})
  void aLongChainOfKeysIsRefusedFromEitherEnd(int step) {
    IntStream.range(0, 20_000)
        .forEach(index -> set("k" + index, "${k" + Math.max(0, index + step) + "}"));
    set(step < 0 ? "k0" : "k20000", "end");

    assertRefused("limit of 200");
  }

  @Test
  void theNumberOfExpressionsIsBounded() {
    set(
        "key",
        IntStream.rangeClosed(0, 1000)
            .mapToObj(index -> "$(" + index + ")")
            .collect(Collectors.joining()));

    assertRefused("'key'", "more expressions");
  }

  private void setDoublingKeys(int times, String seed) {
    set("k0", seed);
    IntStream.range(0, times)
        .forEach(index -> set("k" + (index + 1), ("${k" + index + "}").repeat(2)));
  }

  private void set(String key, String value) {
    properties.put(key, new Property(value, new Location("a.job", properties.size() + 1)));
  }

  private Map<String, String> resolveAll() throws InvalidJobException {
    return new DefaultPropertyResolver().resolveAll(properties, Set.of(), NOW);
  }

  private void assertRefused(String... fragments) {
    assertThatThrownBy(this::resolveAll)
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContainingAll(fragments);
  }
}
