package dev.headway.run.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;

/**
 * A fenced block of the manual.
 *
 * @param kind what follows its opening fence
 */
public record Example(String page, String kind, String text) {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^( *)```([^\n]*)\n(.*?)^ *```");

  static Stream<String> pages() {
    return Stream.concat(
        Stream.of(
            "README.md", "CONTRIBUTING.md", "CHANGELOG.md", "examples/jobtype-hello/README.md"),
        FileUtils.listFiles(new File("../docs"), new String[] {"md"}, true).stream()
            .map(file -> file.getPath().substring("../".length()))
            .sorted());
  }

  static String read(String page) {
    return Uncheck.get(() -> Files.readString(Path.of("..", page)));
  }

  /** Returns the text of one page's blocks of a kind, in order. */
  public static List<String> blocks(String page, String kind) {
    List<String> texts =
        ofKind(kind).filter(example -> example.page().equals(page)).map(Example::text).toList();
    assertThat(texts).as("the blocks '%s' of %s", kind, page).isNotEmpty();
    return texts;
  }

  static Stream<Example> ofKind(String... kinds) {
    return pages()
        .flatMap(
            page ->
                BLOCK
                    .matcher(read(page))
                    .results()
                    .map(
                        block ->
                            new Example(
                                page,
                                block.group(2),
                                block.group(3).indent(-block.group(1).length()))))
        .filter(example -> List.of(kinds).contains(example.kind()));
  }

  @Override
  public String toString() {
    return page + ": " + text.lines().findFirst().orElse("");
  }
}
