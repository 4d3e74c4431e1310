package dev.headway.testing;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.abort;

/** Skips a test that needs something which the machine lacks. When CI=true, it fails instead. */
public final class Prerequisites {
  private Prerequisites() {}

  /** Requires a program on the PATH. */
  public static void require(String program) throws Exception {
    require(
        program, new ProcessBuilder("sh", "-c", "command -v " + program).start().waitFor() == 0);
  }

  public static void require(String what, boolean isPresent) {
    if (!isPresent) {
      String reason = "The test needs " + what + ".";
      assertFalse("true".equals(System.getenv("CI")), reason);
      abort(reason);
    }
  }
}
