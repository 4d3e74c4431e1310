package dev.headway.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.junit.jupiter.api.Test;

class ErrorTextTest {
  @Test
  void aRefusalIsItsWholeMessageWithoutTheTrace() {
    RefusedException refusal =
        RefusedException.unavailable(
            "The store is locked.\nStop the other server.", new IOException("lock"));

    assertThat(ErrorText.describe(refusal)).isEqualTo(refusal.getMessage());
  }

  @Test
  void aWrappedRefusalWinsOverItsWrapperAndItsCause() {
    Exception fault =
        new IllegalStateException(
            "activation failed",
            RefusedException.unavailable("Port 8081 is taken.", new BindException("in use")));

    assertThat(ErrorText.describe(fault)).isEqualTo("Port 8081 is taken.");
  }

  @Test
  void otherwiseTheRootCauseIsDescribed() {
    Exception fault =
        new IllegalStateException(
            "outer", new UncheckedIOException(new AccessDeniedException("/srv/headway")));

    assertThat(ErrorText.describe(fault)).isEqualTo("/srv/headway: access denied");
  }

  @Test
  void aSuppressedExceptionIsNotTakenForTheCause() {
    Exception fault = new NoSuchFileException("a.job");
    fault.addSuppressed(new IllegalStateException("closing", new IOException("closed")));

    assertThat(ErrorText.describe(fault)).isEqualTo("a.job: no such file");
  }

  @Test
  void aClassThatSaysNothingIsNotNamed() {
    assertThat(ErrorText.describe(new IOException("No space left"))).isEqualTo("No space left");
    assertThat(ErrorText.describe(new FileSystemException("a", null, "Not a directory")))
        .isEqualTo("a: Not a directory");
  }

  @Test
  void aFaultWithNoMessageIsItsClassInWords() {
    assertThat(ErrorText.describe(new OutOfMemoryError())).isEqualTo("out of memory");
  }

  @Test
  void aMessageThatLooksLikeAStackTraceIsOnlyAMessage() {
    assertThat(
            ErrorText.describe(new IOException("Caused by: java.lang.IllegalStateException: no")))
        .isEqualTo("Caused by: java.lang.IllegalStateException: no");
  }
}
