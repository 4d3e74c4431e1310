package dev.headway.run.spark;

import static dev.headway.run.harness.PySpark.PYTHON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.PySpark;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.SharedServer;
import dev.headway.run.harness.SparkJobs;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Python files, which the pinned engine cannot run. */
@ExtendWith(SharedServer.class)
@Thorough
class SparkPythonIT {
  private static final String PROGRAM =
      """
      import sys
      from pyspark import SparkContext
      import tax

      with SparkContext() as spark:
          print(sys.argv[1], spark.parallelize([1, 2, 3, 4], 2).map(tax.add).sum(), flush=True)
      if sys.argv[2] == "raise":
          raise ValueError("The ledger does not balance")
      """;

  private static ProjectFiles project(Object python, String parameters) {
    return ProjectFiles.of(
            "job.job",
            "type=spark\nexecution-jar=total.py\npy-files=lib/tax.py\nenv.PYSPARK_PYTHON=%s\nparams=%s"
                .formatted(python, parameters))
        .file("total.py", PROGRAM)
        .file("lib/tax.py", "def add(amount):\n    return amount + 1\n");
  }

  @Test
  void aFileRunsOnTheInstalledPackageWithItsModules(Server server) throws Exception {
    PySpark.require();

    Run run = SparkJobs.run(server, project(PYTHON, "'the total' return"), "SUCCEEDED");

    assertThat(run.output("job")).contains("the total 14").hasSizeLessThan(10);
  }

  @Test
  void anExceptionIsTheReason(Server server) throws Exception {
    PySpark.require();

    Run run = SparkJobs.run(server, project(PYTHON, "total raise"), "FAILED");

    assertThat(run.reason("job")).startsWith("ValueError: The ledger does not balance");
  }

  @Test
  void withoutThePackageTheReasonSaysWhatToInstall(Server server, @TempDir Path folder)
      throws Exception {
    Prerequisites.require(PYTHON);
    assertThat(PySpark.succeeds("-m", "venv", "--without-pip", folder.toString())).isTrue();

    Run run =
        SparkJobs.run(server, project(folder.resolve("bin/python"), "total return"), "FAILED");

    assertThat(run.reason("job"))
        .startsWith("A Python file needs PySpark")
        .contains("-m pip install pyspark", "SPARK_HOME");
  }
}
