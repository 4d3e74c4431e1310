package dev.headway.run.harness;

import dev.headway.testing.Prerequisites;

/** The Python that has the package pyspark. PYSPARK_PYTHON may name the interpreter. */
public final class PySpark {
  public static final String PYTHON = System.getenv().getOrDefault("PYSPARK_PYTHON", "python3");

  private PySpark() {}

  /** If pyspark is missing the test is skipped, or fails in CI. */
  public static void require() throws Exception {
    Prerequisites.require(PYTHON);
    Prerequisites.require(
        "pyspark in " + PYTHON + ", or another Python in PYSPARK_PYTHON",
        succeeds("-c", "import pyspark"));
  }

  /** Runs the interpreter, and returns whether it exits with 0. */
  public static boolean succeeds(String... arguments) throws Exception {
    ProcessBuilder python = new ProcessBuilder(arguments);
    python.command().add(0, PYTHON);
    return python
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start()
            .waitFor()
        == 0;
  }
}
