package dev.headway.jobtypes.python;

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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what an upload reports. A tilde in a value stands for a line end. */
class PythonValidationTest {
  private static final Location FILE = new Location("f.flow", 7);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          script            | print('${day}')                             | warning: 'script' uses ${day}
          script            | day = '${day}'                              | use os.environ["DAY"]
          script            | print('${secret.db-key}')                   | env.SECRET_DB_KEY
          script            | etl/load.py --all                           | error: 'script' holds Python code
          script            | ` `                                         | needs the property 'script' or 'file'
          file              | load.py                                     | both 'script' and 'file'
          requirements      | deps/requirements-dev.txt                   | Use 'requirements.file'
          requirements.file | pyproject.toml                              | not in the format of requirements.txt
          installer         | conda                                       | must be uv or pip
          script            | `# /// script~# dependencies = []~x = 1`    | the last must be '# ///'
          script            | `# /// script~#~# dependencies = a~# ///`   | line 3, cannot be used
          script            | `# /// script~# dependencies = 'a'~# ///`   | must be a list of strings
          script            | `# /// script~# requires-python = 3~# ///`  | must be a string
          script            | `# /// script~# dependency = ['a']~# ///`   | it has 'dependency'
          script            | `# /// script~# [[tool.uv.index]]~# ///`    | does not apply [tool.uv]
          script            | `# /// script~# ///~~# /// script~# ///`    | second such block
          """)
  void aMistakeIsReportedWithWhatToChange(String key, String value, String message) {
    assertThat(validate(key, value)).singleElement().asString().contains("f.flow:7: ", message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "print(f'${total}')",
        "day = 5~print(f'${day}')",
        "# ${day}~pass",
        "# /// script~# dependencies = [~#   'a[b]>1', # why~# ]~# [tool.ruff]~# ///"
      })
  void validCodeHasNoFinding(String script) {
    assertThat(validate("script", script)).isEmpty();
  }

  private static List<Finding> validate(String key, String value) {
    Map<String, String> keys = new HashMap<>(Map.of("script", "pass"));
    keys.put(key, value.replace('~', '\n'));
    NodeDefinition job =
        new NodeDefinition(
            "a", "python", List.of(), null, null, "", Property.from(FILE, keys), FILE);
    Map<String, Property> config = Property.from(FILE, Map.of("day", "1"));
    FlowDefinition flow = new FlowDefinition("f", true, List.of(0), config, Map.of(), null);
    return new PythonJobType()
        .validate(new ProjectDefinition(List.of(job), Map.of("f", flow), Map.of()));
  }
}
