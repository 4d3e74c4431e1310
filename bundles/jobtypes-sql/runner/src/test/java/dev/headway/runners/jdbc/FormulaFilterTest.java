package dev.headway.runners.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormulaFilterTest {
  private static final DataFile FORMAT =
      new DataFile("a.csv", Path.of("a.csv"), false, false, ';', Optional.of("-"), UTF_8);

  private final ByteArrayOutputStream written = new ByteArrayOutputStream();

  private FormulaFilter filter(String csv, boolean escapes, int chunk) throws IOException {
    byte[] bytes = csv.getBytes(UTF_8);
    try (FormulaFilter filter = new FormulaFilter(written, FORMAT, escapes)) {
      for (int start = 0; start < bytes.length; start += chunk) {
        filter.write(bytes, start, Math.min(chunk, bytes.length - start));
      }
      return filter;
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "=1+1",
        "=A1",
        " =A1",
        "\"\n=A1\"",
        "= é",
        "\t=A1",
        "\"\r=A1\"",
        "\"=HYPERLINK(\"\"x\"\";\n1)\"",
        "+SUM(A1:A9)",
        "-2+LOG10(1)",
        "@SUM(1)",
        "-2+3+cmd|' /C calc'!A0"
      })
  void aFormulaIsFoundWithItsPosition(String field) throws IOException {
    String csv = "a;b\n\"x;\ny\";-\n1;" + field + "\n=B1;2\n";

    assertThat(filter(csv, false, 3).firstFormula()).contains(new FormulaFilter.Position(2, 1));
    assertThat(written.toString(UTF_8)).isEqualTo(csv);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-0.75",
        "+1 (555) 0100",
        "+1(555)0100",
        "@ann",
        "- see item(s) below",
        " a",
        "- a point (or two)",
        "=)",
        "====",
        "a=b",
        "\"a;=b\"",
        "\"\"\"=b\"",
        "\"a\n=b\"",
        "-1 days"
      })
  void otherTextIsNone(String field) throws IOException {
    assertThat(filter("a\n" + field + "\n", false, 100).firstFormula()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5, 1000})
  void escapingMarksEachTextWithASignButNoNumberOrNull(int chunk) throws IOException {
    filter("=a;b\n-1.5e-3;-\n\"=é;\"\"\";+1 555\n\"\";@ann\n-Infinity;\t=x\n a; -1\n", true, chunk);

    assertThat(written.toString(UTF_8))
        .isEqualTo("'=a;b\n-1.5e-3;-\n\"'=é;\"\"\";'+1 555\n\"\";'@ann\n-Infinity;'\t=x\n a; -1\n");
  }

  @Test
  void aFormulaInTheHeaderIsInRowZero() throws IOException {
    assertThat(filter("=A1\n", false, 100).firstFormula())
        .contains(new FormulaFilter.Position(0, 0));
  }
}
