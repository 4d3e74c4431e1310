package dev.headway.runners.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.ServiceLoader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PinnedDriversTest {
  @ParameterizedTest
  @ValueSource(strings = {"duckdb", "mariadb", "postgresql", "sqlite", "trino"})
  void theTestsUseTheDriverThatJobsGet(String engine) throws Exception {
    String[] coordinates =
        Files.readAllLines(Path.of("../engines", engine, "jars.lock")).get(0).split(":", -1);
    String jar = coordinates[1] + "-" + coordinates[3] + ".jar";

    assertThat(ServiceLoader.load(Driver.class).stream())
        .map(driver -> driver.type().getProtectionDomain().getCodeSource().getLocation().getPath())
        .anyMatch(path -> path.endsWith("/" + jar));
  }
}
