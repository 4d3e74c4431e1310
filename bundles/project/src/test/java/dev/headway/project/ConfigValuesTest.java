package dev.headway.project;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.project.Property;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares with SnakeYAML 1.18, which Azkaban uses to fill a bean's map of strings. */
public class ConfigValuesTest extends ProjectFixture {
  /** This loader sees the test's classes, but not the SnakeYAML that Headway uses. */
  private static final URLClassLoader REFERENCE =
      new URLClassLoader(
          new URL[] {
            requireNonNull(ConfigValuesTest.class.getResource("/snakeyaml-1.18.jar")),
            ConfigValuesTest.class.getProtectionDomain().getCodeSource().getLocation()
          },
          ClassLoader.getPlatformClassLoader());

  @AfterAll
  static void closeTheLibrary() throws IOException {
    REFERENCE.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "010",
        "0x1F",
        "1_000",
        "1.10",
        "1e3",
        ".inf",
        "12:30",
        "2024-03-05",
        "yes",
        "Off",
        "=",
        "<<",
        "",
        "~",
        "null",
        "NULL",
        "''",
        "'null'",
        "\"~\"",
        "!!null x",
        "!!str null",
        "!!str 1",
        "!!java.lang.String a",
        "a b  c",
        "a\tb",
        "a # comment",
        "a#b",
        "a:b",
        "${x}",
        "🎉",
        "'it''s'",
        "\"a\\tb\\u00e9\\x41\\n\"",
        "\"a\\\n    b\"",
        "a\n    b",
        "a\n\n    b",
        "&x a",
        "|\n    a\n    b",
        "|-\n    a\n\n",
        "|+\n    a\n\n",
        ">\n    a\n    b",
        ">-\n    a\n\n    b",
        "|2\n      a",
        "[]",
        "{}",
        "[a]",
        "[a,]",
        "[a b]",
        "['']",
        "['1']",
        "[\"a, b\"]",
        "[!!str 1]",
        "[ops@example.org]",
        "\n    - a",
        "\n  - a",
        "\n    - |\n      a\n      b",
        "&one [a]\n  other: *one",
        "&n 010\n  other: *n",
        "a\n  010: b\n  yes: c\n  'd e': f",
        "a\n  <<: {k: b, other: c}",
        "a\n  <<: [{other: b}, {other: c}]",
        "a\n  '<<': b",
        "a\n  ? other"
      })
  void aFormThatAzkabanReadsGivesTheSameText(String form) throws Exception {
    Map<String, Object> expected = new HashMap<>(readByAzkaban(form));
    // A job's properties have no null.
    expected.replaceAll((key, value) -> value == null ? "" : value);

    ReadResult result = read(form);

    assertThat(result.errors()).isEmpty();
    assertThat(Property.values(result.flow("main").config())).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[a, b]",
        "\n    - a\n    - b",
        "[[a]]",
        "[[]]",
        "[~]",
        "\n    -",
        "[{a: b}]",
        "[a: b]",
        "{a: b}",
        "{a}",
        "\n    a: b",
        "!foo a",
        "!!foo a",
        "- a",
        "[${x}]",
        "a: b",
        "*nowhere"
      })
  void aFormThatAzkabanRefusesIsRefused(String form) throws IOException {
    assertThatThrownBy(() -> readByAzkaban(form)).isInstanceOf(InvocationTargetException.class);
    assertThat(read(form).errors()).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({"[1], 1", "[010], 010", "[yes], yes", "[2024-03-05], 2024-03-05", "[a:b], a:b"})
  void aListOfOneIsItsItemEvenWhereAzkabanRefusesIt(String form, String text) throws IOException {
    assertThatThrownBy(() -> readByAzkaban(form)).isInstanceOf(InvocationTargetException.class);
    assertThat(read(form).flow("main").config().get("k").value()).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"! grep -q x f", "a\n  k: b"})
  void aFormOfWhichAzkabanDropsAPartIsRefused(String form) throws Exception {
    assertThat(readByAzkaban(form).get("k")).isIn("grep -q x f", "b");
    assertThat(read(form).errors()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"~", "null"})
  void aNullThatLooksLikeTextGetsAWarning(String form) throws IOException {
    read(form).hasOneWarning("main.flow:3", "'k' is empty");
  }

  private ReadResult read(String form) throws IOException {
    return project.flow("nodes: [{name: a, type: noop}]\n" + config(form)).read("x");
  }

  private static String config(String form) {
    return "config:\n  k: " + form + "\n";
  }

  @SuppressWarnings("unchecked")
  private static Map<String, Object> readByAzkaban(String form)
      throws ReflectiveOperationException {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    // The library finds the bean's class through this loader.
    thread.setContextClassLoader(REFERENCE);
    try {
      Class<?> yaml = REFERENCE.loadClass("org.yaml.snakeyaml.Yaml");
      Class<?> bean = REFERENCE.loadClass(Bean.class.getName());
      Object read =
          yaml.getMethod("loadAs", String.class, Class.class)
              .invoke(yaml.getConstructor().newInstance(), config(form), bean);
      return (Map<String, Object>) bean.getField("config").get(read);
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  /** A bean for a flow that has only a config. */
  public static final class Bean {
    public Map<String, String> config;
  }
}
