package dev.headway.runners.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.runners.JobFailure;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlScriptTest {
  @TempDir Path folder;

  private List<SqlScript.Statement> read(String script, Charset encoding) throws Exception {
    Path file = Files.writeString(folder.resolve("a.sql"), script, encoding);
    return SqlScript.read(file, "a.sql", SqlDialect.HIVE);
  }

  private static List<String> texts(String script) {
    return SqlScript.split(script, SqlDialect.HIVE).stream()
        .map(SqlScript.Statement::text)
        .toList();
  }

  @Test
  void theLastStatementNeedsNoSemicolonAndEmptyOnesVanish() {
    assertThat(texts(" ;select 1;;\n select 2 ")).containsExactly("select 1", "select 2");
    assertThat(texts("-- nothing\n/* at; all */\n")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 'a;b'",
        "select \"a;--b\"",
        "select `a;b\\`",
        "select 'it\\'s; so'",
        "select 'a\\\\'",
        "select '/*'",
        "select /*+ MAPJOIN(b); it's a hint */ 1",
        "dfs -rm /tmp/day/*",
        "ADD JAR lib/*.jar",
        "set input=/data/*"
      })
  void keepsAStatementWhole(String statement) {
    assertThat(texts(statement + "; select 2 /* end */"))
        .containsExactly(statement, "select 2 /* end */");
  }

  @Test
  void aLineCommentHidesQuotesAndSemicolonsButKeepsItsLine() {
    assertThat(texts("select 1, -- it's; one\n2; select 3"))
        .containsExactly("select 1, \n2", "select 3");
  }

  @Test
  void anEscapedSemicolonIsText() {
    assertThat(texts("set a=b\\;c; select 1")).containsExactly("set a=b;c", "select 1");
  }

  @Test
  void whatIsNeverClosedIsLeftForTheEngineToRefuse() {
    assertThat(texts("select 1; /* oops; select 2"))
        .containsExactly("select 1", "/* oops; select 2");
    assertThat(texts("select 'oops; select 2\\")).containsExactly("select 'oops; select 2\\");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void knowsWhereEachStatementStarts(String newline) throws Exception {
    String script =
        "\uFEFF-- a\nselect\n'x\ny';\n/* b\n*/\n\nselect 2; select 3".replace("\n", newline);
    assertThat(read(script, UTF_8)).map(SqlScript.Statement::line).containsExactly(2, 8, 8);
    assertThat(read(script, UTF_8).get(0).text()).isEqualTo("select\n'x\ny'");
  }

  @ParameterizedTest
  @CsvSource({"ISO-8859-1, résumé", "GBK, 按天汇总", "Shift_JIS, 集計表", "windows-1251, отчёт"})
  void commentsMayBeInAnyEncoding(Charset encoding, String words) throws Exception {
    String script = "-- @\nselect 1, -- @\n2;/* @*/select /* @\n@*/ 3; -- @".replace("@", words);

    assertThat(read(script, encoding))
        .map(statement -> statement.code().replaceAll("\\s+", " "))
        .containsExactly("select 1, 2", "select 3");
    assertThat(read(script, encoding))
        .allMatch(statement -> UTF_8.newEncoder().canEncode(statement.text()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"'é'", "\"é\"", "`é`", "é", "'-- é'", "'/* é */'", "/*+ MAPJOIN(é) */ 1", "/* é"})
  void bytesThatAreNotUtf8FailWithTheirLineAnywhereElse(String part) {
    assertThatThrownBy(() -> read("select 1; -- é\nselect /* é\né */ 2,\n" + part, ISO_8859_1))
        .isInstanceOf(JobFailure.class)
        .hasMessageStartingWith("a.sql, line 4: There are bytes that are not UTF-8");
  }

  @Test
  void aFileInUtf16Fails() {
    assertThatThrownBy(() -> read("-- a\nselect 1", UTF_16))
        .hasMessageStartingWith("a.sql, line 1:");
  }

  @Test
  void everyRealCharacterIsKept() throws Exception {
    String statement = "select '\uFFFD \uD800\uDC00 é'";

    assertThat(read(statement, UTF_8)).map(SqlScript.Statement::text).containsExactly(statement);
  }

  @Test
  void onlySparkNestsComments() {
    String script = "/* old: /* why */ select 0; drop table t; */ select 1";

    assertThat(SqlScript.split(script, SqlDialect.SPARK))
        .map(SqlScript.Statement::text)
        .containsExactly("select 1");
    assertThat(texts("/* all of /data/* */ select 1")).containsExactly("select 1");
  }
}
