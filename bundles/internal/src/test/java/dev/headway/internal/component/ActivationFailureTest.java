package dev.headway.internal.component;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ActivationFailureTest {
  private static String rootCauseOf(Throwable thrown) {
    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    return ActivationFailure.rootCause(trace.toString());
  }

  @Test
  void theInnermostCauseIsNamed() {
    assertThat(
            rootCauseOf(
                new IllegalStateException(
                    new RuntimeException("outer", new IOException("no licence")))))
        .isEqualTo("IOException: no licence");
  }

  @Test
  void anExceptionNeedsNoCauseAndNoMessage() {
    assertThat(rootCauseOf(new IllegalStateException())).isEqualTo("IllegalStateException");
  }
}
