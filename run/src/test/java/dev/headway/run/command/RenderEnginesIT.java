package dev.headway.run.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code headway render} with the job types that need an engine. */
class RenderEnginesIT {

  @ParameterizedTest
  @CsvSource({"create_shop, create_shop.sql", "load, load_orders.hql", "sum_up, sum_up.sql"})
  void aJobIsShownWithoutDownloadingItsEngine(String job, String script, @TempDir Path folder)
      throws Exception {
    Path cache = folder.resolve("cache");

    Headway.Result result =
        Headway.runEngine(
            folder,
            Map.of("XDG_CACHE_HOME", cache.toString()),
            "render",
            Path.of("../examples/warehouse").toAbsolutePath(),
            "--job",
            job);

    assertThat(result.exitCode()).as("%s", result).isZero();
    assertThat(result.out()).contains("Set-up:", "Commands, in <run>:", "bin/java", script);
    assertThat(FileUtils.listFiles(cache.toFile(), new String[] {"jar"}, true))
        .allMatch(jar -> jar.getName().startsWith("installer-"));
  }
}
