package dev.headway.runners.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class EngineOutputFilterTest {
  @Test
  void whatAUsersFunctionPrintsGetsThrough() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    EngineOutputFilter.wrap(new PrintStream(bytes, true, UTF_8))
        .print("Hive Session ID = 1\nOK\n\nOK, café\n2026-03-03 04:58:50 Running Dag: dag_1\n");
    assertThat(bytes.toString(UTF_8)).isEqualTo("OK, café\n");
  }

  @Test
  void aQuerysLogKeepsProgressWarningsAndEachCauseOnce() {
    List<String> log =
        List.of(
            "INFO  : Compiling command(queryId=1): select",
            "'the rest of the statement'",
            "WARN  : Shuffle Join is a cross product",
            "INFO  : Starting Job = job_1_0001",
            "Caused by: Disk full",
            "\tat a.B.c(B.java:1)",
            "Caused by: Disk full");
    assertThat(log.stream().filter(new QueryLogFilter()))
        .containsExactlyElementsOf(log.subList(2, 5));
  }
}
