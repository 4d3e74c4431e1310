package dev.headway.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @Test
  void aMissingOrBlankSettingTakesItsDefault() {
    for (Settings settings : List.of(settings(Map.of()), keyIs(" \t"))) {
      assertThat(settings.text("key")).isEmpty();
      assertThat(settings.number("key", 7)).isEqualTo(7);
      assertThat(settings.flag("key", true)).isTrue();
      assertThat(settings.duration("key", Duration.ofDays(1))).isEqualTo(Duration.ofDays(1));
      assertThat(settings.bytes("key", 9)).isEqualTo(9);
    }
  }

  @Test
  void spaceAroundAValueIsDropped() {
    assertThat(keyIs(" a b ").text("key")).contains("a b");
    assertThat(keyIs("8081 ").number("key", 0)).isEqualTo(8081);
    assertThat(keyIs(" 90s").duration("key", Duration.ZERO)).isEqualTo(Duration.ofSeconds(90));
  }

  @ParameterizedTest
  @CsvSource({"true, true", "TRUE, true", "false, false", "False, false"})
  void aFlagIsReadInAnyCase(String text, boolean expected) {
    assertThat(keyIs(text).flag("key", !expected)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "100, 100",
    "100b, 100",
    "512k, 524288",
    "64 MB, 67108864",
    "10g, 10737418240"
  })
  void sizesGoInPowersOfTwo(String text, long expected) {
    assertThat(keyIs(text).bytes("key", -1)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"many", "-1", "1.5"})
  void aBadNumberIsRefusedByNameAndValue(String text) {
    assertThatThrownBy(() -> keyIs(text).number("key", 0))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("key", "whole number", "'" + text + "'");
  }

  @Test
  void numbersSizesAndDurationsCanHaveTenDigitsAndMore() {
    assertThat(keyIs("2592000000").largeNumber("key", 0)).isEqualTo(2_592_000_000L);
    assertThat(keyIs("2592000000").number("key", 0)).isEqualTo(Integer.MAX_VALUE);
    assertThat(keyIs("9".repeat(30)).largeNumber("key", 0)).isEqualTo(999_999_999_999_999_999L);
    assertThat(keyIs("21474836480").bytes("key", 0)).isEqualTo(20L << 30);
    assertThat(keyIs("99999999999999g").bytes("key", 0)).isEqualTo(999_999_999_999_999_999L);
    assertThat(keyIs("2592000000ms").duration("key", Duration.ZERO)).isEqualTo(Duration.ofDays(30));
  }

  @Test
  void aFlagThatIsNeitherTrueNorFalseIsRefused() {
    assertThatThrownBy(() -> keyIs("yes").flag("key", false))
        .isInstanceOf(RefusedException.class)
        .hasMessage("The setting key must be true or false, not 'yes'.");
  }

  @Test
  void aDurationWithoutAUnitIsRefused() {
    assertThatThrownBy(() -> keyIs("90").duration("key", Duration.ZERO))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("key", "a duration such as", "'90'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"k", "-1k", "1.5g", "10x"})
  void aBadSizeIsRefusedByNameAndValue(String text) {
    assertThatThrownBy(() -> keyIs(text).bytes("key", 0))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("key", "a size such as", "'" + text + "'");
  }

  @Test
  void aLaterChangeToTheGivenMapIsNotSeen() {
    Map<String, String> values = new HashMap<>(Map.of("key", "first"));
    Settings settings = settings(values);

    values.put("key", "second");

    assertThat(settings.text("key")).contains("first");
  }

  private static Settings keyIs(String value) {
    return settings(Map.of("key", value));
  }

  private static Settings settings(Map<String, String> values) {
    return new Settings(Path.of("home"), Path.of("state"), false, Clock.systemUTC(), values);
  }
}
