package dev.headway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.cli.context.CliContext;
import dev.headway.runtime.OsgiFramework;
import dev.headway.testing.server.EmbeddedFelix;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs commands in the test's JVM.
 *
 * @param folder holds the home that the commands are given
 * @param variables the environment that the commands see
 */
record InProcessCli(Path folder, Map<String, String> variables) {
  private static final Set<String> NEED_FELIX =
      Set.of("init", "run", "validate", "render", "graph", "schema", "import-azkaban");

  /** How a command ended. */
  record Result(int exitCode, String out, String errors) {
    String text() {
      return out + errors;
    }
  }

  InProcessCli(Path folder) {
    this(folder, Map.of());
  }

  Result run(Object... arguments) throws Exception {
    return typing("", arguments);
  }

  /** Checks the exit code, and returns all that the command printed. */
  String says(int exitCode, Object... arguments) throws Exception {
    Result result = run(arguments);
    assertThat(result.exitCode()).as("%s", result).isEqualTo(exitCode);
    return result.text();
  }

  Result typing(String input, Object... arguments) throws Exception {
    List<String> words = new ArrayList<>(Stream.of(arguments).map(Object::toString).toList());
    if (!words.contains("--home")) {
      words.add("--home=" + folder.resolve("client home"));
    }
    if (!NEED_FELIX.contains(words.get(0))) {
      return execute(input, words, Optional.empty());
    }
    try (EmbeddedFelix felix = new EmbeddedFelix(folder)) {
      return execute(input, words, Optional.of(felix.framework()));
    }
  }

  private Result execute(String input, List<String> words, Optional<OsgiFramework> framework) {
    StringWriter out = new StringWriter();
    StringWriter errors = new StringWriter();
    CliContext context =
        new CliContext(
            variables,
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            Optional.empty(),
            framework);
    int exitCode = new Cli(context, words).execute(new PrintWriter(out), new PrintWriter(errors));
    Result result = new Result(exitCode, out.toString(), errors.toString());
    assertThat(result.text()).doesNotContain("\tat ", "Exception");
    return result;
  }
}
