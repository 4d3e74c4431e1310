package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.project.JarDependency;
import java.io.IOException;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ThinArchiveTest extends ProjectFixture {
  private static final String SHA1 = "a9993e364706816aba3e25717850c26c9cd0d89d";
  private static final String LIST =
      """
      {"dependencies": [{"file": "util-1.0.jar", "destination": "lib/", "type": "jar",
        "ivyCoordinates": "org.example:util:1.0", "sha1": "%s"}]}
      """
          .formatted(SHA1.toUpperCase(Locale.ROOT));

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF"})
  void aDependencyHasAPlaceInTheProjectAndOneInARepository(String start) throws IOException {
    assertThat(
            project.job("a").file(JarDependency.LIST, start + LIST).read().report().dependencies())
        .containsExactly(
            new JarDependency("lib/util-1.0.jar", "org/example/util/1.0/util-1.0.jar", SHA1));
  }

  @ParameterizedTest
  @CsvSource({
    "lib/, ../up, destination",
    "lib/, /etc, destination",
    "util-1.0.jar, ../a.jar, file",
    "util:1.0, ..:1.0, ivyCoordinates",
    "A9993, '', sha1",
    "dependencies, other, a list named",
    "]}, '', a JSON object"
  })
  void whatIsMalformedIsNamed(String part, String replacement, String message) throws IOException {
    project
        .job("a")
        .file(JarDependency.LIST, LIST.replace(part, replacement))
        .read()
        .hasOneError(JarDependency.LIST, message);
  }
}
