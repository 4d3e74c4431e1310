package dev.headway.run.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.FakeProgram;
import dev.headway.run.harness.Headway;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LauncherIT {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "server, 2, true",
    "server, 4, false",
    "worker, 16, false",
    "run, 16, true",
    "runs, 16, true"
  })
  void onlyAServerWithProcessorsToSpareGetsTheOptimisingCompiler(
      String command, int processors, boolean isQuick) throws Exception {
    FakeProgram.write(folder.resolve("bin/java"), "echo \"$@\"");
    FakeProgram.write(folder.resolve("bin/nproc"), "echo " + processors);
    Map<String, String> environment =
        Map.of(
            "JAVA_HOME",
            folder.toString(),
            "PATH",
            folder.resolve("bin") + ":" + System.getenv("PATH"));
    try (Headway headway = Headway.start(folder, environment, command)) {
      String options = headway.finish().out();
      assertThat(options).contains("dev.headway.run.");
      assertThat(options.contains("-XX:TieredStopAtLevel=1")).isEqualTo(isQuick);
      assertThat(options.contains("-XX:+UseSerialGC")).isEqualTo(isQuick);
    }
  }
}
