package dev.headway.runners.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResultPrinterTest {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final PrintStream out = new PrintStream(bytes, true, UTF_8);

  private List<String> lines() {
    return bytes.toString(UTF_8).lines().toList();
  }

  @Test
  void printsHeadingsAndThenRows() {
    new ResultPrinter(out, List.of("a", "b", "c")).add(Arrays.asList(1, null, "é".getBytes(UTF_8)));
    assertThat(lines()).containsExactly("a\tb\tc", "1\tNULL\té");
  }

  @Test
  void aValueCannotBreakItsRow() {
    new ResultPrinter(out, List.of("a", "b")).add(List.of("x\ty", "1\r\n2"));
    assertThat(lines()).containsExactly("a\tb", "x\\ty\t1\\r\\n2");
  }

  @Test
  void aLoneValueKeepsItsLayout() {
    new ResultPrinter(out, List.of("plan")).add(List.of("Sort\n\tScan"));
    assertThat(lines()).containsExactly("plan", "Sort", "\tScan");
  }

  @Test
  void saysSoOnlyWhenARowIsLeftOut() {
    ResultPrinter printer = new ResultPrinter(out, List.of("n"));
    for (int n = 1; n <= ResultPrinter.MAX_ROWS; n++) {
      assertThat(printer.add(List.of(n))).isTrue();
    }
    assertThat(lines()).last().isEqualTo("10000");
    assertThat(printer.add(List.of(0))).isFalse();
    assertThat(lines()).endsWith("10000", "(The rows after the first 10000 are not shown.)");
  }
}
