package dev.headway.tasktracker.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.secret.Masks;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailureCauseTest {
  private static Optional<String> causeOf(String output, String... secrets) {
    FailureCause cause = new FailureCause();
    output.lines().forEach(cause::read);
    return cause.summary(Masks.NONE.and(List.of(secrets)));
  }

  @Test
  void anUncaughtExceptionBeatsTheNoiseAroundIt() {
    assertThat(
            causeOf(
                """
        java.io.IOException: harmless
        Exception in thread "main" org.example.LoadException: step 2
        \tat org.example.Load.main(Load.java:3)
        Caused by: java.io.IOException: Cannot run program "tool": error=2
        Caused by: java.io.IOException: error=2
        java.lang.IllegalStateException: while shutting down
        Caused by: java.lang.Error: unrelated
        """))
        .contains("LoadException: step 2 (IOException: Cannot run program \"tool\": error=2)");
  }

  @Test
  void whatARunnerStatesBeatsAnyTrace() {
    assertThat(
            causeOf(
                OutputLines.HEADWAY_LINE_PREFIX
                    + "ERROR Line 3: no such table\nException in thread \"main\" java.lang.Error: later"))
        .contains("Line 3: no such table");
  }

  @Test
  void theLastLineOfAPythonTracebackIsTheCause() {
    assertThat(
            causeOf("Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'day'"))
        .contains("KeyError: 'day'");
  }

  @Test
  void aPythonExceptionIsTheCauseWhateverItsName() {
    assertThat(
            causeOf(
                "Traceback (most recent call last):\n  File \"a.py\", line 1\npsycopg2.errors.UndefinedTable: no t\nLINE 1: x"))
        .contains("psycopg2.errors.UndefinedTable: no t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ERROR:  relation \"nope\" does not exist",
        "psql:sql/load day.sql:3: ERROR:  division by zero",
        "psql:load.sql:1: error: invalid command \\x",
        "psql: error: none.sql: No such file or directory",
        "pg_dump: error: no matching tables were found",
        "ERROR 1146 (42S02) at line 1: Table 'shop.nope' doesn't exist",
        "ERROR 2002 (HY000): Can't connect to local server through socket '/none' (2)",
        "Parse error near line 1: no such table: nope",
        "Catalog Error: Table with name nope does not exist!",
        "ORA-00942: table or view does not exist",
        "An error occurred (NoSuchKey) when calling the GetObject operation: No such key.",
        "curl: (22) The requested URL returned error: 404",
        "fatal: not a git repository (or any of the parent directories): .git",
        "load.py: error: unrecognized arguments: --dya"
      })
  void aClientsErrorIsTheCause(String error) {
    assertThat(causeOf("INSERT 0 1\n" + error + "\nLINE 1: select\n      ^\nNOTICE:  done"))
        .contains(error);
  }

  @Test
  void theErrorThatAbortedATransactionBeatsThoseThatFollowFromIt() {
    assertThat(
            causeOf(
                "psql:a.sql:2: ERROR:  duplicate key\nDETAIL:  Key (i)=(1) already exists.\nCONTEXT:  COPY a\n"
                    + "psql:a.sql:3: ERROR:  current transaction is aborted, commands ignored\n"
                        .repeat(200)))
        .contains("psql:a.sql:2: ERROR:  duplicate key (DETAIL:  Key (i)=(1) already exists.)");
  }

  @Test
  void aLineThatOnlyMentionsAnErrorIsNoCause() {
    assertThat(causeOf("WARNING:  no error: none\n 7 | ERROR:  a row\nERROR_COUNT: 0\nerrors: 0"))
        .isEmpty();
  }

  @Test
  void anErrorThatTheProgramRecoveredFromIsNoCause() {
    assertThat(causeOf("Error: will retry\n" + "a row\n".repeat(101))).isEmpty();
    assertThat(
            causeOf(
                "Error: will retry\n" + OutputLines.HEADWAY_LINE_PREFIX + "DEBUG Command: false"))
        .isEmpty();
    assertThat(causeOf("0 Errors were found")).isEmpty();
  }

  @Test
  void aLongLineIsCutOnlyOnceItsSecretsAreHidden() {
    assertThat(
            causeOf(
                    "Error: " + "x".repeat(595) + "hunter2hunter2" + "y".repeat(5000),
                    "hunter2hunter2")
                .orElseThrow())
        .doesNotContain("hunt")
        .hasSize(603);
  }

  @Test
  void aFileCommandsErrorIsTheCause() {
    assertThat(causeOf("ls: Call From a to b:8020 failed on connection exception"))
        .contains("ls: Call From a to b:8020 failed on connection exception");
  }
}
