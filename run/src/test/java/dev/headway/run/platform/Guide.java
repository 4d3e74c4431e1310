package dev.headway.run.platform;

import dev.headway.run.harness.Headway;
import dev.headway.run.manual.Example;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The commands and settings of a guide, with a test's own names in place of the examples. */
record Guide(String name, Map<String, String> replacements) {

  List<String> blocks(String kind) {
    return Example.blocks("docs/guides/" + name + ".md", kind).stream()
        .map(this::replaced)
        .toList();
  }

  private String replaced(String text) {
    String result = text;
    for (Map.Entry<String, String> name : replacements.entrySet()) {
      result = result.replace(name.getKey(), name.getValue());
    }
    return result;
  }

  String settings() {
    return String.join("", blocks("properties settings"));
  }

  /**
   * Runs the blocks of a kind as one script, and returns its output.
   *
   * @param folder the working directory. Programs in its bin come first on the PATH
   */
  String run(
      String kind, Path folder, Map<String, String> variables, UnaryOperator<List<String>> wrapper)
      throws Exception {
    Map<String, String> environment = new HashMap<>(variables);
    environment.put(
        "PATH",
        folder.resolve("bin") + ":" + Headway.LAUNCHER.getParent() + ":" + System.getenv("PATH"));
    String script =
        "trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n" + String.join("", blocks(kind));
    return Sandbox.succeed(folder, environment, wrapper.apply(List.of("bash", "-exc", script)))
        .out();
  }
}
