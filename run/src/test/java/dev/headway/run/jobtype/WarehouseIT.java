package dev.headway.run.jobtype;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Jdks;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Postgres;
import dev.headway.testing.Prerequisites;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example that uses SQL, files, Hive, Spark, a check and an approval together. */
@Thorough
class WarehouseIT {
  private static final Path EXAMPLE = Path.of("../examples/warehouse").toAbsolutePath();

  @TempDir static Path folder;

  @Test
  void itRunsOnFilesAndDuckDbWithOnlyTheNewestJava() throws Exception {
    Headway.Result result =
        Headway.runEngine(folder, Map.of("JAVA_HOME", Jdks.require(25).toString()), "run", EXAMPLE);

    assertThat(result.exitCode()).as("%s", result).isZero();
    assertThat(result.out())
        .containsSubsequence(
            "2026-03-03\tnorth\t3\t188.50",
            "2026-03-03\tsouth\t2\t108.30",
            "2026-03-03\twest\t2\t69.10");
    assertThat(result.out() + result.errors()).doesNotContain("WARNING", "VM warning", "Approve");
  }

  @Test
  void itRunsOnPostgresAndReplacesADayAfterAnApproval() throws Exception {
    Prerequisites.require("PostgreSQL", Postgres.isInstalled());
    try (Postgres postgres = new Postgres()) {
      Path connections =
          Files.writeString(
              folder.resolve("shop.properties"), "shop.url=" + postgres.newDatabase());
      postgres.load(
          Files.readString(EXAMPLE.resolve("sql/create_shop.sql"))
              + "INSERT INTO headway_example.revenue VALUES ('2026-03-01', 'kept', 1, 1), ('2026-03-02', 'stale', 1, 1)");
      try (Headway run =
          Headway.start(
              folder,
              Map.of(),
              "run",
              EXAMPLE,
              "-p",
              "shop=shop",
              "-p",
              "day=2026-03-02",
              "--connections",
              connections)) {
        Headway.Result result = run.type("y\n").finishEngine();

        assertThat(result.exitCode()).as("%s", result).isZero();
        assertThat(result.out() + result.errors())
            .contains("fewer than five orders on 2026-03-02", "Approved by");
      }
      assertThat(postgres.dump())
          .contains(
              "2026-03-01\tkept", "2026-03-02\tnorth\t2\t50.25", "2026-03-02\tsouth\t1\t17.50")
          .doesNotContain("stale");
    }
  }
}
