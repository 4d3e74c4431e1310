package dev.headway.jobtypes.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.jobtype.Engine;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.testkit.FakeTaskContext;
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
    return HiveScript.of(new FakeTaskContext(new HiveJobType(), folder).withProperties(properties));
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
    Path file =
        Files.writeString(
            Files.createDirectory(folder.resolve("work")).resolve("a.hql"), "select 1");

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
    FakeTaskContext task =
        new FakeTaskContext(new HiveJobType(), folder.resolve("a" + character))
            .withProperty("hive.query", "select 1")
            .withEngine(new Engine("hive", "1", 0, 17, folder.resolve("engine")));
    assertThatThrownBy(task::commands)
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContaining("gives '" + character + "' in a path");
  }
}
