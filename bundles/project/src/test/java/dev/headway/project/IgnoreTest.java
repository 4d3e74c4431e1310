package dev.headway.project;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.internal.project.ProjectFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IgnoreTest {
  @TempDir Path source;
  @TempDir Path output;
  private final List<String> notes = new ArrayList<>();

  private void create(String... names) throws IOException {
    for (String name : names) {
      write(name, "x");
    }
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(source.resolve(name).getParent());
    Files.writeString(source.resolve(name), text);
  }

  private List<String> packed() throws IOException {
    ArchiveProjectReader reader = new ArchiveProjectReader();
    reader.pack(source, output.resolve("project.zip"), notes::add);
    return reader.files(output.resolve("project.zip")).stream()
        .map(ProjectFile::path)
        .filter(path -> !path.endsWith(".headwayignore"))
        .toList();
  }

  @Test
  void environmentsAndCachesAreExcludedAndReported() throws IOException {
    create("a.job", ".env.example", "env/prod.properties", "environment.py", "lib/old.pyc");
    create(".env", ".env.local", "conf/prod.env", ".venv/x", "py/pyvenv.cfg", "lib/__pycache__/a");
    Files.createSymbolicLink(source.resolve("py/python"), Path.of("/no/such/python"));

    assertThat(packed())
        .containsExactlyInAnyOrder(
            "a.job", ".env.example", "env/prod.properties", "environment.py", "lib/old.pyc");
    assertThat(notes)
        .singleElement()
        .asString()
        .contains(": .env, .env.local, conf/prod.env, .venv/, py/, lib/__pycache__/.", "'!.env'");
  }

  @Test
  void nothingIsSaidWhenNothingIsLeftOut() throws IOException {
    create("a.job");
    assertThat(packed()).containsExactly("a.job");
    assertThat(notes).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r", " \t\n"})
  void theIgnoreFileExcludesAndIncludesAgain(String lineEnd) throws IOException {
    write(
        ".headwayignore",
        String.join(
            lineEnd,
            "\uFEFF*.csv",
            "# note",
            "",
            "!keep.csv",
            "/build/",
            "docs/**/*.png",
            "!/.env",
            "!py/"));
    write("sub/.headwayignore", "!*.csv\n/local");
    create("a.csv", "build/x", "docs/a/b/c.png", "sub/local", "sub/.env", "py/__pycache__/x");
    String[] kept = {"keep.csv", "sub/build/x", "sub/b.csv", "local", ".env", "py/pyvenv.cfg"};
    create(kept);

    assertThat(packed()).containsExactlyInAnyOrder(kept);
    assertThat(notes)
        .contains("Left out by .headwayignore: a.csv, sub/local, docs/a/b/c.png, build/.");
  }

  @Test
  void aLinkThatIsLeftOutNeedNotLeadAnywhere() throws IOException {
    write(".headwayignore", "loop\nbroken");
    create("a.job");
    Files.createSymbolicLink(source.resolve("loop"), Path.of("."));
    Files.createSymbolicLink(source.resolve("broken"), Path.of("missing"));
    Files.createSymbolicLink(source.resolve(".venv"), Path.of("missing"));

    assertThat(packed()).containsExactly("a.job");
  }

  @ParameterizedTest
  @CsvSource({
    "'  keys', starts with a space",
    "./keys, starts with './'",
    "conf\\keys, backslash",
    "keys # mine, comment",
    "[z-a]*, cannot be read"
  })
  void aPatternThatWouldSilentlyMatchNothingIsRefused(String pattern, String fault)
      throws IOException {
    write(".headwayignore", "fine\n" + pattern);

    assertThatThrownBy(this::packed)
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(".headwayignore:2", fault);
    assertThat(output).isEmptyDirectory();
  }

  @Test
  void anotherEncodingIsNamed() throws IOException {
    Files.writeString(source.resolve(".headwayignore"), "keys", UTF_16);
    assertThatThrownBy(this::packed).hasMessageContaining(".headwayignore is not in UTF-8");
  }
}
