package dev.headway.runners.hive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParsedHiveScriptTest {
  @TempDir Path folder;

  private List<HiveStatement> read(String script) throws Exception {
    Path file = Files.writeString(folder.resolve("main.hql"), script);
    return ParsedHiveScript.read(file, "main.hql", Map.of("hivevar:folder", folder.toString()))
        .statements();
  }

  private String failure(String message) throws Exception {
    return read("\n\nselect\n1").get(0).failure(new SQLException(message)).getMessage();
  }

  @Test
  void sourceRunsAnotherFileInPlace() throws Exception {
    Path other = Files.writeString(folder.resolve("b.hql"), "\nselect 2");
    assertThat(read("set hivevar:name=b;\nSOURCE ${folder}/${hivevar:name}.hql;\nselect\n3"))
        .map(HiveStatement::heading)
        .containsExactly(
            "main.hql, line 1: set hivevar:name=b",
            other + ", line 2: select 2",
            "main.hql, line 3: select ...");
  }

  @Test
  void aSourcedFileThatIsNotUtf8IsNamed() throws Exception {
    Path other = Files.writeString(folder.resolve("b.hql"), "-- é\nselect 'é'", ISO_8859_1);

    assertThatThrownBy(() -> read("source ${folder}/b.hql"))
        .hasMessageStartingWith(other + ", line 2: There are bytes that are not UTF-8");
  }

  @Test
  void quitEndsTheWholeScript() throws Exception {
    Files.writeString(folder.resolve("b.hql"), "select 1; quit; select 2");
    assertThat(read("source ${folder}/b.hql; select 3"))
        .map(HiveStatement::text)
        .containsExactly("select 1");
  }

  @Test
  void refusesWhatCannotRunBeforeAnythingHas() {
    assertThatThrownBy(() -> read("select 1;\nsource none.hql"))
        .hasMessage("main.hql, line 2: 'source' names none.hql, which is not a file.");
    assertThatThrownBy(() -> read("source ${folder}/main.hql"))
        .hasMessageEndingWith("being read already.");
    assertThatThrownBy(() -> read("!ls")).hasMessageEndingWith("a job of type shell.");
  }

  @Test
  void anErrorsLineIsCountedFromTheTopOfTheFile() throws Exception {
    assertThat(
            failure("Error while compiling statement: FAILED: ParseException line 2:7 missing EOF"))
        .isEqualTo("main.hql, line 4: ParseException missing EOF");
    assertThat(failure("FAILED: Table not found")).isEqualTo("main.hql, line 3: Table not found");
  }

  @Test
  void aFailedTaskIsExplainedByTheBottomOfItsTrace() throws Exception {
    assertThat(
            failure(
                "Vertex failed\n\tat a\nCaused by: Outer\n\tat b\nCaused by: Disk full\n\tat c"))
        .isEqualTo("main.hql, line 3: Disk full");
  }
}
