package dev.headway.runners.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.runners.sql.SqlDialect;
import dev.headway.runners.sql.SqlScript;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlFailureTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      No such column; line 2 pos 4;         | a.sql, line 4: IllegalStateException: No such column
      Syntax error (line 3, pos 0)          | a.sql, line 5: IllegalStateException: Syntax error
      The disk is full                      | a.sql, line 3: IllegalStateException: The disk is full
      """)
  void aPlaceInAStatementBecomesOneInTheScript(String message, String reason) {
    SqlScript.Statement statement =
        SqlScript.split("SELECT 1;\n\nSELECT\na\nFROM b", SqlDialect.SPARK).get(1);

    assertThat(SqlFailure.of("a.sql", statement, new IllegalStateException(message)))
        .hasMessage(reason);
  }
}
