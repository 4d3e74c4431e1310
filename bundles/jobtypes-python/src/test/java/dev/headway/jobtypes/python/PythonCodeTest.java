package dev.headway.jobtypes.python;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.testing.Prerequisites;
import dev.headway.testkit.AttemptResult;
import dev.headway.testkit.FakeTaskContext;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs code that needs no environment with the real interpreter. */
class PythonCodeTest {
  @TempDir Path folder;
  private FakeTaskContext task;

  @BeforeAll
  static void requirePython() throws Exception {
    Prerequisites.require("python3");
  }

  @BeforeEach
  void createJob() {
    task = new FakeTaskContext(new PythonJobType(), folder);
  }

  private AttemptResult run(String script) throws Exception {
    return task.withProperty("script", script).run();
  }

  @Test
  void aScriptImportsFromTheProjectAndGivesOutputs() throws Exception {
    task.withFile("token.py", "ROWS = 3").withProperties("args=--day 'a b'\n-- -h", "env.X=é");

    AttemptResult result =
        run(
            """
            # coding: latin-1
            import os, sys, token
            print(__name__, sys.argv[1:], os.environ["X"], "${x} é")
            os.system("echo a child prints later")
            open(os.environ["JOB_OUTPUT_PROP_FILE"], "w").write('{"rows": %d}' % token.ROWS)
            """);

    assertThat(result.lines())
        .containsExactly("__main__ ['--day', 'a b', '--', '-h'] é ${x} é", "a child prints later");
    assertThat(result.outputs()).containsEntry("rows", "3");
  }

  @Test
  void aFailureNamesTheInnermostLineOfTheProjectsOwnCode() throws Exception {
    AttemptResult result =
        task.withFile("etl/load.py", "\uFEFFimport parse\r\nparse.rows()\r\n")
            .withFile("etl/parse.py", "import json\n\ndef rows():\n    json.loads('x')\n")
            .withProperty("file", "etl/load.py")
            .run();

    assertThat(result.exitCode()).isOne();
    assertThat(result.statedReason().orElseThrow())
        .startsWith("etl/parse.py, line 4: JSONDecodeError: Expecting value");
    assertThat(result.lines())
        .anyMatch(line -> line.contains("load.py\", line 2"))
        .noneMatch(line -> line.contains("run_main"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          x = = 1                   | 1 | script, line 2: SyntaxError: invalid syntax
          sys.exit('No rows.')      | 1 | script, line 2: No rows.
          sys.exit(256)             | 1 | script, line 2: sys.exit(256)
          raise KeyError            | 1 | script, line 2: KeyError
          raise ValueError('a\\nb') | 1 | script, line 2: ValueError: a b
          sys.exit(3)               | 3 |
          sys.exit()                | 0 |
          """)
  void theWayThatCodeEndsDecidesTheResult(String line, int exitCode, String reason)
      throws Exception {
    AttemptResult result = run("import sys\n" + line);

    assertThat(result.exitCode()).isEqualTo(exitCode);
    assertThat(result.statedReason().orElse(null)).isEqualTo(reason);
  }

  @Test
  void multiprocessingFindsTheFunctionsOfAScript() throws Exception {
    AttemptResult result =
        run(
            """
            import multiprocessing
            def square(n): return n * n
            if __name__ == "__main__":
                for method in multiprocessing.get_all_start_methods():
                    with multiprocessing.get_context(method).Pool(1) as pool:
                        print(pool.map(square, [2, 3]))
            """);

    assertThat(result.lines()).containsExactly("[4, 9]", "[4, 9]", "[4, 9]");
  }

  @Test
  void theUserSiteIsOffUnlessTheJobTurnsItOn() throws Exception {
    String script = "import sys; print(sys.flags.no_user_site)";

    assertThat(run(script).lines()).containsExactly("1");
    task.withProperty("env.PYTHONNOUSERSITE", "");
    assertThat(run(script).lines()).containsExactly("0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          >=3.8, <4, !=3.7.*, ~=3.8, ==3.* |
          >=3.8,<3.8                       | The script requires Python >=3.8,<3.8, but
          ~=3.0.1                          | The script requires Python
          3.12                             | Write it as in >=3.10
          """)
  void requiresPythonIsChecked(String specifiers, String reason) throws Exception {
    AttemptResult result =
        task.withProperty("python", "3")
            .withProperty(
                "script", "# /// script\n# requires-python = '%s'\n# ///".formatted(specifiers))
            .run();

    assertThat(result.exitCode()).isEqualTo(reason == null ? 0 : 1);
    assertThat(result.statedReason().orElse("")).contains(reason == null ? "" : reason);
  }

  @Test
  void aMissingInterpreterIsNamed() {
    task.withProperty("script", "pass").withVariable("PATH", "/usr/bin:/bin");

    assertThatThrownBy(task.withProperty("python", "9.10")::commands)
        .hasMessageContaining("no program python9.10");
    assertThatThrownBy(task.withProperty("python", "venv/bin/python")::commands)
        .hasMessageContaining("no program venv/bin/python");
  }

  @Test
  void packagesCanBeSeparatedByCommas() throws Exception {
    task.withProperties("script=pass", "requirements=a[x, y]>1, <3, b,c\n--no-binary d,e")
        .commands();

    assertThat(task.scratchDirectory().resolve("requirements.txt"))
        .hasContent("a[x, y]>1, <3\nb\nc\n--no-binary d,e");
  }

  @Test
  void aFileThatCannotRunIsRefusedWithWhatToChange() throws Exception {
    Files.writeString(task.workingDirectory().resolve("wide.py"), "print(1)", UTF_16);

    assertThatThrownBy(task.withProperty("file", "wide.py")::commands)
        .hasMessageContaining("Save it as UTF-8");
    assertThatThrownBy(task.withProperty("file", "load.py --all")::commands)
        .hasMessageContaining("Put the arguments in 'args'");
  }
}
