package dev.headway.jobtypes.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.project.Finding;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Location;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandValidatorTest {
  private static final Location JOB = new Location("etl/load.job", 2);
  private static final Location SHARED = new Location("shared.properties", 5);

  @Test
  void soundCommandsGiveNoFindings() {
    assertThat(
            validate(
                Map.of(), job("command", Map.of("command", "ls", "command.1", "sh -c 'a | b'"))))
        .isEmpty();
  }

  @Test
  void aGapAndAnOperatorAreErrorsWhereTheyWereWritten() {
    List<Finding> findings =
        validate(
            Map.of(),
            job("command", Map.of("command", "ls", "command.1", "ls > out", "command.3", "a | b")));

    assertThat(findings).allMatch(Finding::isError).extracting(Finding::location).containsOnly(JOB);
    assertThat(findings)
        .extracting(Finding::message)
        .satisfiesExactlyInAnyOrder(
            message -> assertThat(message).startsWith("'command.3' does not run"),
            message -> assertThat(message).startsWith("'>' in 'command.1'"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '^',
      quoteCharacter = '`',
      value = {
        "cd scripts ^ Set working.dir",
        "cd scripts && sh a.sh ^ starts with 'cd'",
        "export DAY=1 ^ env.NAME",
        "DAY=1 sh a.sh ^ env.NAME",
        "source env.sh ^ Use type shell",
        "sh a.sh > log 2>&1 ^ '>'",
        "sh a.sh 2>/dev/null ^ '2>'",
        "sh a.sh && sh b.sh ^ '&&'",
        "sh a.sh; sh b.sh ^ ';'",
        "load --name “a b” ^ typographic",
        "load –day 1 ^ typographic",
        "psql < a.sql ^ '<'",
        "echo $(1 + 2) | tee $(3 + 4) ^ '|'",
        "`sh a.sh\nsh b.sh\n` ^ several lines",
        "rm -f out/*.csv ^ '*'",
        "mkdir -p $HOME/out ^ '$HOME'",
        "load $TABLE ^ '$TABLE'",
        "load $day ^ write ${day}"
      })
  void whatOnlyAShellUnderstandsIsAnError(String command, String cause) {
    assertThat(findingsOf(command)).singleElement().asString().contains(": error: ", cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cut -d | -f 1 a",
        "load --separator=|",
        "load --where n>1",
        "load --day $(date +%F)",
        "mkdir ~/out",
        "echo $HOME",
        "load \"$TABLE\""
      })
  void whatAProgramMayWantAsTextGetsAWarning(String command) {
    assertThat(findingsOf(command)).singleElement().matches(finding -> !finding.isError());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ssh host cat a | wc -l > $HOME/n",
        "sudo -u etl ssh host ls && ls",
        "find . -name *.tmp -exec rm {} ; -print",
        "expr 1 < 2",
        "sh -c \"cd a && echo $HOME $(date) > b\"",
        "sh -c 'a\nb'\n",
        "hadoop fs -rm out/*",
        "rm -f out/$(2 * 3)",
        "awk '{print $day}'",
        "sqoop --where $CONDITIONS",
        "cdk deploy",
        "echo “done”",
        "load $(logical('-1d', 'yyyy')) ${x:-y}"
      })
  void whatWorksWithoutAShellIsNoFinding(String command) {
    assertThat(findingsOf(command)).isEmpty();
  }

  @Test
  void theCommandsThatAFlowsConfigGivesCount() {
    NodeDefinition job =
        new NodeDefinition(
            "load",
            "command",
            List.of(),
            null,
            null,
            "",
            setAt(JOB, Map.of("command", "a", "command.2", "c")),
            Location.of("f.flow"));
    FlowDefinition flow =
        new FlowDefinition(
            "f", true, List.of(0), setAt(SHARED, Map.of("command.1", "cd b")), Map.of(), null);

    assertThat(
            new CommandValidator()
                .validate(new ProjectDefinition(List.of(job), Map.of("f", flow), Map.of())))
        .extracting(Finding::location)
        .containsExactly(SHARED);
  }

  @ParameterizedTest
  @CsvSource({"shell, error", "noop, warning"})
  void aCommandThatItsTypeDoesNotRunIsPointedOut(String type, String severity) {
    assertThat(validate(Map.of("command", "inherited"), job(type, Map.of("command.1", "ls"))))
        .singleElement()
        .asString()
        .contains(severity + ": 'command.1' does not run");
  }

  @Test
  void jobsOfOtherTypesAreLeftAlone() {
    assertThat(validate(Map.of(), job("java", Map.of("command", "a | b", "command.5", "c"))))
        .isEmpty();
  }

  @Test
  void anOperatorInsideAnExpressionIsNotTheCommands() {
    assertThat(validate(Map.of(), job("command", Map.of("command", "echo $((1 + 2) > 2 && true)"))))
        .isEmpty();
  }

  @Test
  void anOperatorAfterAnExpressionIsStillFound() {
    assertThat(validate(Map.of(), job("command", Map.of("command", "echo $(2 > 1) | wc"))))
        .extracting(Finding::message)
        .singleElement()
        .asString()
        .startsWith("'|' in 'command'");
  }

  @Test
  void anInheritedFaultIsReportedOnceWhereItWasWritten() {
    assertThat(
            validate(
                Map.of("command", "a | b"), job("command", Map.of()), job("command", Map.of())))
        .extracting(Finding::location)
        .containsExactly(SHARED);
  }

  @Test
  void aJobsOwnCommandHidesAnInheritedOne() {
    assertThat(validate(Map.of("command", "a | b"), job("command", Map.of("command", "ls"))))
        .isEmpty();
  }

  @Test
  void anInheritedCommandFillsAGap() {
    assertThat(
            validate(
                Map.of("command.1", "b"), job("command", Map.of("command", "a", "command.2", "c"))))
        .isEmpty();
  }

  @Test
  void aJobWithNoCommandIsNotJudgedHere() {
    assertThat(validate(Map.of(), job("command", Map.of()))).isEmpty();
  }

  private static List<Finding> findingsOf(String command) {
    return validate(
        Map.of("day", "1", "env.TABLE", "t"), job("command", Map.of("command", command)));
  }

  private static List<Finding> validate(Map<String, String> inherited, NodeDefinition... jobs) {
    return new CommandValidator()
        .validate(
            new ProjectDefinition(List.of(jobs), Map.of(), Map.of("", setAt(SHARED, inherited))));
  }

  private static NodeDefinition job(String type, Map<String, String> values) {
    return new NodeDefinition(
        "load", type, List.of(), null, null, "etl", setAt(JOB, values), Location.of(JOB.file()));
  }

  private static Map<String, Property> setAt(Location origin, Map<String, String> values) {
    Map<String, Property> properties = new HashMap<>();
    values.forEach((key, value) -> properties.put(key, new Property(value, origin)));
    return properties;
  }
}
