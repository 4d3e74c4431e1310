package dev.headway.jobtypes.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.jobtype.InvalidJobException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiveJobTest {
  @TempDir Path folder;

  private HiveScript script(Map<String, String> properties) throws Exception {
    return HiveScript.of(new FakeTask(folder, properties, Map.of()));
  }

  @Test
  void numberedQueriesAreLinesInTheOrderOfTheirNumbers() throws Exception {
    assertThat(
            script(Map.of("hive.query.100", "c", "hive.query.01", "a", "hive.query.20", "b"))
                .file())
        .hasContent("a\nb\nc");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hive.script", "hive.query.file"})
  void aFileIsNamedByEitherKey(String key) throws Exception {
    Path file = Files.writeString(folder.resolve("a.hql"), "select 1");

    assertThat(script(Map.of(key, "a.hql "))).isEqualTo(new HiveScript("a.hql", file));
  }

  @Test
  void needsExactlyOneScript() {
    assertThatThrownBy(() -> script(Map.of("hive.query", " ")))
        .hasMessageContaining("needs the property");
    assertThatThrownBy(() -> script(Map.of("hive.query", "a", "hive.query.01", "b")))
        .hasMessageContaining("both 'hive.query' and 'hive.query.01'");
    assertThatThrownBy(() -> script(Map.of("hive.query.url", "a")))
        .hasMessageContaining("does not fetch");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[", "{", "*", "\\", ":"})
  void embeddedHiveRefusesAHomeThatHadoopWouldMisread(String character) {
    FakeTask task =
        new FakeTask(folder.resolve("a" + character), Map.of("hive.query", "select 1"), Map.of());
    assertThatThrownBy(() -> new HiveJobType().commands(task))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining("gives '" + character + "' in a path");
  }
}
