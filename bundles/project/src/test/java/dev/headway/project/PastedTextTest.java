package dev.headway.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people paste, type and save them. In these tests a ~ stands for a no-break space. */
class PastedTextTest extends ProjectFixture {
  private static final String NODES = "nodes: [{name: a, type: noop}]\n";
  private static final String COMMAND =
      "nodes:\n- name: a\n  type: command\n  config:\n    command: ";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nodes:\n~~- name: a\n~~~~type: noop",
        "nodes:\n-~name: a\n  type: noop",
        "config:\n  day:~1\n" + NODES,
        "config:\n  day~: 1\n" + NODES,
        "config:\n~\n" + NODES,
        "config:\n  env.DAY: 1~\n" + NODES,
        "config:\n  retries: 1~\n" + NODES,
        "nodes:\n- {name: a, type: noop~}",
        "nodes:\n- {name: a, type: command, config: {command: rm~-f a}}"
      })
  void aNoBreakSpaceInAFlowFileIsNamed(String yaml) throws IOException {
    project.flow(noBreak(yaml)).read().hasOneError("main.flow:2", "no-break space");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "~~retries=1",
        "retries~= 1",
        "retries=~1",
        "env.DAY=1~",
        "command=ls~-l",
        "dependencies=b,~c"
      })
  void aNoBreakSpaceInAJobOrPropertiesFileIsNamed(String line) throws IOException {
    project
        .job("a", noBreak(line))
        .job("b")
        .job("c")
        .read()
        .hasOneError("a.job:2", "no-break space");
    new TestProject(folder)
        .job("b")
        .job("c")
        .job("etl/a")
        .file("etl/all.properties", noBreak(line))
        .read()
        .hasOneError("etl/all.properties:1", "no-break space");
  }

  @ParameterizedTest
  @CsvSource({
    "azkaban-flow-version:~2.0, no-break space",
    "'```yaml\nazkaban-flow-version: 2.0\n```', Markdown code fence",
    "azkaban-flow-version: 2.0# the format, comment"
  })
  void aProjectFileIsExplainedInTheSameWay(String content, String cause) throws IOException {
    project
        .file("p.project", noBreak(content))
        .file("main.flow", NODES)
        .read()
        .hasOneError("p.project:1", cause);
  }

  @Test
  void textMayHaveNoBreakSpacesAndFences() throws IOException {
    project.flow(
        noBreak("config:\n  title: a~b\n  note: |\n    ~day: 1\n    ```\n    x\n" + NODES));

    assertThat(project.readClean().flow("main").config().get("note").value())
        .isEqualTo(noBreak("~day: 1\n```\nx\n"));
  }

  @Test
  void aNameInFullWidthLettersGetsThePlainOneSuggested() throws IOException {
    project.file("a.job", "type=ｎｏｏｐ").read().hasOneWarning("a.job:1", "Did you mean 'noop'?");
  }

  @Test
  void quotesAroundANumberAreNamed() throws IOException {
    project.job("a", "retries=\"2\"").read().hasOneError("a.job:2", "without quotes");
  }

  @Test
  void anEmptyFlowFileIsCalledEmpty() throws IOException {
    project.flow("").read().hasOneError("main.flow:1", "is empty");
  }

  @Test
  void aFenceAroundAFlowIsNamed() throws IOException {
    project.flow("```yaml\n" + NODES + "```\n").read().hasOneError("main.flow:1", "code fence");
  }

  @Test
  void aJobInsideAFenceWorksAndGetsAWarning() throws IOException {
    ReadResult result = project.file("a.job", "```properties\ntype=noop\n```\n").read();

    assertThat(result.flows()).containsExactly("a");
    assertThat(result.report().findings())
        .hasSize(2)
        .allMatch(found -> found.message().contains("code fence"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "type=noop # does nothing",
        "type=noop#nothing",
        "retries=3 #three",
        "retries=3 // three",
        "timeout=2h ; two hours",
        "dependencies=b # the input",
        "dependencies=b#input",
        "command=sh a.sh # nightly",
        "command=sh a.sh \\\n  # --dry-run \\\n  --all",
        "env.DAY= # none yet",
        "table=orders # the main one\nenv.TABLE=${table}"
      })
  void aCommentAfterAValueThatIsUsedIsAnError(String lines) throws IOException {
    project.file("a.job", lines + (lines.startsWith("type") ? "" : "\ntype=noop")).job("b");

    project.read().hasOneError("a.job:1", "comment after");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "env.COLOUR=#fff",
        "env.TITLE=Top \\# 5",
        "command=echo 'a # b'",
        "script=ls # all",
        "env.URL=http://a/#b"
      })
  void aHashThatIsTextIsNoFinding(String line) throws IOException {
    assertThat(project.job("a", line).read().report().findings()).isEmpty();
  }

  @Test
  void aFlawInAKeyThatNothingUsesIsOnlyAWarning() throws IOException {
    project
        .job("a")
        .file("app.properties", "title=Top # 5")
        .read()
        .hasOneWarning("app.properties:1", "comment");
  }

  @Test
  void aCommentThatCutsAYamlValueShortIsAnError() throws IOException {
    project
        .flow(COMMAND + "echo \"a # b\"")
        .read()
        .hasOneError("main.flow:5", "'# b\"' for a comment");
  }

  @ParameterizedTest
  @ValueSource(strings = {"post --channel #data", "close #12"})
  void aCommentThatMayCutAYamlValueShortGetsAWarning(String command) throws IOException {
    project.flow(COMMAND + command).read().hasOneWarning("main.flow:5", "for a comment");
  }

  @Test
  void anOrdinaryYamlCommentIsNoFinding() throws IOException {
    assertThat(project.flow(COMMAND + "echo it's # don't").readClean().value("a", "command"))
        .isEqualTo("echo it's");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "`command=a\ncommand=b` | 3 | also set on line 2",
        "`command=load\n  --day 1` | 3 | end that with a backslash",
        "`dependencies=b,\n  c` | 3 | end its line with a backslash",
        "command=sqoop --null-string '\\N' | 2 | \\N is read as N",
        "`dir=/data \ncommand=rm -r ${dir}/tmp` | 2 | ends in a space"
      })
  void aLineThatIsNotReadAsItLooksIsAnError(String lines, int line, String cause)
      throws IOException {
    project.job("a", lines).job("b").job("c").read().hasOneError("a.job:" + line, cause);
  }

  @Test
  void aValueInLatin1GetsAWarningThatShowsHowItWasRead() throws IOException {
    ReadResult result =
        project.file("a.job", "type=noop\n# é\nenv.CITY=Zürich".getBytes(ISO_8859_1)).read();

    result.hasOneWarning("a.job:3", "not UTF-8", "'env.CITY=Zürich'");
    assertThat(result.value("a", "env.CITY")).isEqualTo("Zürich");
  }

  @Test
  void aValueThatCannotBeLatin1IsAnError() throws IOException {
    project
        .job("a")
        .file("all.properties", "env.PRICE=5 €".getBytes(Charset.forName("windows-1252")))
        .read()
        .hasOneError("all.properties:1", "'env.PRICE=5 <U+0080>'");
  }

  @Test
  void aValueInUtf8ThatAnotherLineSpoilsIsAnError() throws IOException {
    project
        .file(
            "a.job",
            ArrayUtils.addAll("type=noop\nenv.A=é\n".getBytes(UTF_8), "b=é\n".getBytes(ISO_8859_1)))
        .read()
        .hasOneError("a.job:2", "Another line", "'env.A=Ã©'");
  }

  @Test
  void theValueOfAPasswordIsNotShown() throws IOException {
    assertThat(
            project
                .file("a.job", "type=noop\npassword=café1".getBytes(ISO_8859_1))
                .read()
                .report()
                .findings())
        .singleElement()
        .asString()
        .contains("not UTF-8")
        .doesNotContain("caf");
  }

  @ParameterizedTest
  @CsvSource({
    "b.JOB, type=noop, b.job",
    "b.Job, command=ls, b.job",
    "all.PROPERTIES, retries=1, all.properties"
  })
  void aSuffixInCapitalsIsAnErrorEvenBesideValidJobs(String name, String content, String wanted)
      throws IOException {
    project.job("a").file(name, content).read().hasOneError(name, "capitals", "'" + wanted + "'");
  }

  @Test
  void aFlowFileSuffixInCapitalsIsAnError() throws IOException {
    project.flow(NODES).file("b.FLOW", NODES).read().hasOneError("b.FLOW", "capitals", "'b.flow'");
  }

  @Test
  void aProjectFileSuffixInCapitalsIsAnError() throws IOException {
    project
        .file("p.PROJECT", "azkaban-flow-version: 2.0")
        .file("a.flow", NODES)
        .read()
        .hasOneError("p.PROJECT", "capitals", "'p.project'");
  }

  @Test
  void aDefinitionInTheOtherFormatGetsAWarning() throws IOException {
    project.flow(NODES).job("b").read().hasOneWarning("b.job", "not read");
    new TestProject(folder)
        .job("a")
        .file("b.flow", NODES)
        .read()
        .hasOneWarning("b.flow", "not read");
  }

  @Test
  void dataAndBackupsMayHaveSuchNames() throws IOException {
    project.job("a").file("PAYROLL.JOB", "//STEP1 EXEC PGM=X").file("b.job.bak", "type=noop");

    assertThat(project.readClean().flows()).containsExactly("a");
  }

  @Test
  void aScriptFromWindowsIsUnpackedAsAShellCanReadIt() throws IOException {
    Path files =
        project
            .file("a.sh", "\uFEFFecho é\r\nls\r\n")
            .file("run", "\uFEFF#!/bin/sh\r\nls\r\n")
            .file("data.csv", "\uFEFFx\r\n")
            .file("installer.sh", "#!/bin/sh\r\n\0\r\n")
            .unpack();

    assertThat(Files.readString(files.resolve("a.sh"))).isEqualTo("echo é\nls\n");
    assertThat(Files.readString(files.resolve("run"))).isEqualTo("#!/bin/sh\nls\n");
    assertThat(files.resolve("run")).isExecutable();
    assertThat(Files.readString(files.resolve("data.csv"))).isEqualTo("\uFEFFx\r\n");
    assertThat(Files.readString(files.resolve("installer.sh"))).isEqualTo("#!/bin/sh\r\n\0\r\n");
  }

  private static String noBreak(String text) {
    return text.replace('~', '\u00a0');
  }
}
