package dev.headway.jobtypes.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.project.Finding;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Location;
import dev.headway.core.project.NodeDefinition;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptValidatorTest {
  private static final Location FILE = new Location("f.flow", 7);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "echo ${day} | Set env.DAY to ${day}, and use $DAY",
        "echo '${day}' | env.DAY",
        "load --day=$day | env.DAY",
        "ls out/day=${day} | env.DAY",
        "psql -c \"select 1 where day='${day}'\" | env.DAY",
        "echo ${day:-today} | env.DAY",
        "echo ${inner} | env.INNER",
        "echo ${azkaban.flow.execid} | env.AZKABAN_FLOW_EXECID"
      })
  void aPropertyUsedAsAVariableGetsAWarning(String script, String advice) {
    assertThat(validate(script)).singleElement().asString().contains("f.flow:7: warning: ", advice);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo ${HOME} $(date +%F) ${x:-y}",
        "echo ${table}",
        "day=1; echo ${day}",
        "export day=1\necho ${day}",
        "for day in 1 2; do echo ${day}; done",
        "while read -r n day; do echo $day; done < f",
        "# uses ${day}\necho \\${day} $days"
      })
  void aVariableIsNoFinding(String script) {
    assertThat(validate(script)).isEmpty();
  }

  @Test
  void anExpressionIsAnError() {
    assertThat(validate("load \"$(logical('-1d', 'yyyy'))\""))
        .singleElement()
        .asString()
        .contains(": error: ", "env.DAY");
  }

  /** The job is in an embedded flow. */
  private static List<Finding> validate(String script) {
    List<NodeDefinition> nodes =
        List.of(
            node("shell", null, Map.of("script", script, "env.table", "${table}")),
            node("flow", "f:part", Map.of("inner", "1")));
    Map<String, Property> config = Property.from(FILE, Map.of("day", "1", "table", "t"));
    return new ScriptValidator()
        .validate(
            new ProjectDefinition(
                nodes,
                Map.of(
                    "f", new FlowDefinition("f", true, List.of(1), config, Map.of(), null),
                    "f:part",
                        new FlowDefinition("f:part", false, List.of(0), Map.of(), Map.of(), null)),
                Map.of()));
  }

  private static NodeDefinition node(String type, String flowId, Map<String, String> keys) {
    return new NodeDefinition(
        type, type, List.of(), null, flowId, "", Property.from(FILE, keys), FILE);
  }
}
