package dev.headway.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the console's unit tests, which are in the folder test, with the test runner of Node.js. */
class TypeScriptTest {
  @TempDir Path output;

  static Stream<String> files() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("test"))) {
      return files
          .map(Path::toString)
          .filter(name -> name.endsWith(".test.ts"))
          .sorted()
          .toList()
          .stream();
    }
  }

  @ParameterizedTest
  @MethodSource("files")
  void itsTestsPass(String file) throws Exception {
    Prerequisites.require("node");
    Path esbuild =
        new LockedPackages(Path.of(""))
            .fetch("@esbuild/" + Bundler.platform())
            .resolve("bin/esbuild");
    Path bundle = output.resolve("tests.mjs");

    run(
        esbuild.toString(),
        file,
        "--bundle",
        "--platform=node",
        "--format=esm",
        "--sourcemap=inline",
        "--outfile=" + bundle);

    assertThat(run("node", "--enable-source-maps", bundle.toString()))
        .containsPattern("pass [1-9]");
  }

  private static String run(String... command) throws Exception {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(printed).isZero();
    return printed;
  }
}
