package dev.headway.jobtypes.python;

import dev.headway.core.jobtype.InvalidJobException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;

/** The {@code # /// script} block of a script, as PEP 723 defines it. */
record InlineMetadata(List<String> dependencies, Optional<String> requiresPython) {
  private static final String START = "# /// script";
  private static final String END = "# ///";
  private static final String DEPENDENCIES = "dependencies";
  private static final String REQUIRES_PYTHON = "requires-python";

  /** Reads the block of a script, whose name is used in messages. */
  static InlineMetadata of(String name, String script) throws InvalidJobException {
    List<String> lines =
        script.replaceFirst("^\uFEFF", "").lines().map(String::stripTrailing).toList();
    int start = lines.indexOf(START);
    if (start < 0) {
      return new InlineMetadata(List.of(), Optional.empty());
    }
    if (lines.lastIndexOf(START) != start) {
      throw invalid(name, lines.lastIndexOf(START), "it is the second such block. Keep one.");
    }
    List<String> comments =
        lines.stream()
            .skip(start + 1L)
            .takeWhile(line -> line.equals("#") || line.startsWith("# "))
            .toList();
    int length = comments.lastIndexOf(END);
    if (length < 0) {
      throw invalid(
          name, start, "each of its lines must start with '# ', and the last must be '# ///'.");
    }
    TomlParseResult toml =
        Toml.parse(
            String.join(
                "\n",
                comments.stream()
                    .limit(length)
                    .map(line -> line.substring(Math.min(2, line.length())))
                    .toList()));
    if (toml.hasErrors()) {
      TomlParseError error = toml.errors().get(0);
      throw invalid(name, start + error.position().line(), error.getMessage() + ".");
    }
    return of(name, start, toml);
  }

  private static InlineMetadata of(String name, int start, TomlParseResult toml)
      throws InvalidJobException {
    for (String key : toml.keySet()) {
      if (!Set.of(DEPENDENCIES, REQUIRES_PYTHON, "tool").contains(key)) {
        throw invalid(
            name,
            start,
            "it has '%s', but its keys are dependencies and requires-python.".formatted(key));
      }
    }
    // If the table were ignored, a private package would be taken from the public index.
    if (toml.isTable("tool") && toml.contains("tool.uv")) {
      throw invalid(
          name,
          start,
          "Headway does not apply [tool.uv]. Put options such as --index-url in 'requirements'.");
    }
    Object dependencies = toml.get(DEPENDENCIES);
    List<?> items = dependencies instanceof TomlArray array ? array.toList() : List.of();
    if ((dependencies != null && !(dependencies instanceof TomlArray))
        || !items.stream().allMatch(String.class::isInstance)) {
      throw invalid(name, start, "dependencies must be a list of strings, such as [\"rich\"].");
    }
    if (toml.contains(REQUIRES_PYTHON) && !toml.isString(REQUIRES_PYTHON)) {
      throw invalid(name, start, "requires-python must be a string, such as \">=3.10\".");
    }
    return new InlineMetadata(
        items.stream().map(String.class::cast).toList(),
        Optional.ofNullable(toml.getString(REQUIRES_PYTHON)));
  }

  private static InvalidJobException invalid(String name, int index, String fault) {
    return new InvalidJobException(
        "The inline metadata in %s, line %d, cannot be used: %s".formatted(name, index + 1, fault));
  }
}
