package dev.headway.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.Settings;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class SettingCatalogTest {
  private static final Path PAGE = Path.of("../../docs/reference/settings.md");
  private static final String GENERATED =
      "<!-- The rest of this page is generated from dev.headway.internal.settings. -->\n";

  private static Settings settings(Map<String, String> values) {
    return new Settings(Path.of("/home"), Path.of("/home"), true, Clock.systemUTC(), values);
  }

  @Test
  void eachKeyIsDeclaredOnce() {
    assertThat(SettingCatalog.keys()).doesNotHaveDuplicates();
  }

  @Test
  void uncommentingAllOfTheSettingsFileChangesNoValue() throws IOException {
    Properties uncommented = new Properties();
    uncommented.load(new StringReader(SettingCatalog.template().replaceAll("(?m)^#(?=\\w)", "")));
    Map<String, String> values = new HashMap<>();
    uncommented.forEach((key, value) -> values.put((String) key, (String) value));

    assertThat(values).containsOnlyKeys(SettingCatalog.keys());
    assertThat(SettingCatalog.GROUPS.stream().flatMap(group -> group.settings().stream()))
        .allSatisfy(
            setting ->
                assertThat(setting.from(settings(values)))
                    .as(setting.key())
                    .isEqualTo(setting.from(settings(Map.of()))));
  }

  @Test
  void aChoiceIsTakenInAnyCaseAndAnotherWordIsRefused() {
    assertThat(LoggingSettings.FORMAT.from(settings(Map.of("headway.logging.format", "JSON "))))
        .isEqualTo("json");
    assertThatThrownBy(
            () -> LoggingSettings.FORMAT.from(settings(Map.of("headway.logging.format", "xml"))))
        .hasMessage("The setting headway.logging.format must be text or json, not 'xml'.");
  }

  /** With {@code -Dsettings.page.rewrite}, it first brings the page up to date. */
  @Test
  void theReferencePageIsUpToDate() throws IOException {
    String page = Files.readString(PAGE);
    String expected =
        page.substring(0, page.indexOf(GENERATED) + GENERATED.length())
            + SettingCatalog.reference();
    if (System.getProperty("settings.page.rewrite") != null) {
      Files.writeString(PAGE, expected);
    }

    assertThat(Files.readString(PAGE))
        .as("run this test with -Dsettings.page.rewrite")
        .isEqualTo(expected);
  }
}
