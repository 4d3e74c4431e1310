package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SubstitutionCheckTest extends ProjectFixture {
  private static final String DATE_TIME = "new('org.joda.time.DateTime')";

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "$(" + DATE_TIME + ".minusDay(1)); Did you mean 'minusDays'?",
        "$(" + DATE_TIME + ".minusDay(${n})); Did you mean 'minusDays'?",
        "$(new('org.joda.DateTime', '${headway.logical.date}')); 'org.joda.time.DateTime'?",
        "$(logical('1d', 'yyyy')); is not a shift",
        "$(logical('yyyy-mm-dd')); mm is the minute",
        "$(logical('-1d', 'yyyy-MM-DD')); day of the year",
        "$(" + DATE_TIME + ".toString('HH:MM')); MM is the month",
        "$(new('java.text.SimpleDateFormat', 'YYYYMMdd').format(0)); year of the week",
        "${" + DATE_TIME + "}; goes in parentheses",
        "${a:path}; write ${path}",
        "${ table }; Remove the space",
        "${out-dir}; rename the key"
      })
  void whatCannotBeSubstitutedIsAnErrorAtUpload(String value, String cause) throws IOException {
    command(value).read("n").hasOneError("b.job:2", "'command'", cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$(date +%F)",
        "${x:-default} ${a:-b} ${a:0:4} ${a:=b} ${other:path} ${#a} ${x-y}",
        "sh -c 'a=abcdef; echo ${a:n}'",
        "${env:HOME} ${hivevar:day}",
        "$(" + DATE_TIME + ".withDayOfMonth(31))",
        "$(" + DATE_TIME + ".minusDays(${n}).toString('YYYY-MM-dd HH:mm'))",
        "$(" + DATE_TIME + ".minus${n}(1))",
        "$(new('org.joda.time.LocalDate', '${n}').toString('yyyyMMddHHmmss'))",
        "$(10 / (${n} - 1))"
      })
  void whatMayWorkIsNoFinding(String value) throws IOException {
    assertThat(command(value).job("env").read("n").report().findings()).isEmpty();
  }

  @Test
  void anInheritedExpressionIsReportedOnceUnlessEveryJobOverridesIt() throws IOException {
    project.file("all.properties", "day=$(logical(yyyy))").job("a", "day=1");
    assertThat(project.read().report().findings()).isEmpty();

    project.job("b").job("c").read().hasOneError("all.properties:1", "not in quotes");
  }

  @Test
  void aFaultThatComesOfTheJobsOwnValuesIsAnError() throws IOException {
    project
        .job("a", "next=$(new('org.joda.time.LocalDate', ${day}))", "day=2024-03-01")
        .read()
        .hasOneError("a.job:2", "is a subtraction");
  }

  @Test
  void aFaultFromADefaultIsAWarningSinceAParameterMayReplaceIt() throws IOException {
    project
        .file("all.properties", "day=unset")
        .job("a", "next=$(new('org.joda.time.LocalDate', '${day}'))")
        .read()
        .hasOneWarning("a.job:2", "With the values that the project sets", "unset");
  }

  @Test
  void aScriptIsToldToTakeAnOutputFromAVariable() throws IOException {
    project
        .flow(
            """
            nodes:
              - {name: a, type: noop}
              - {name: b, type: shell, dependsOn: [a], config: {script: 'ls ${a:path}'}}
            """)
        .read()
        .hasOneError("main.flow:3", "direct parents", "env.NAME: ${path}");
  }

  @Test
  void aConditionMayReadAnOutput() throws IOException {
    project.job("a").job("b", "dependencies=a", "condition=${a:rows} > 0");

    assertThat(project.read().report().findings()).isEmpty();
  }

  private TestProject command(String arguments) {
    return project
        .job("a")
        .file("b.job", "type=command\ncommand=echo " + arguments + "\ntable=t\nout-dir=o");
  }
}
