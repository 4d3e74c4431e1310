package dev.headway.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BodySpoolTest {
  @TempDir Path folder;
  private final byte[] bytes = new byte[100_000];

  @Test
  void whatDoesNotFitInMemoryMovesToAFileWhole() throws IOException {
    new Random(1).nextBytes(bytes);
    BodySpool spool = new BodySpool(folder, 0, 150_000);
    try (BodySpool.Buffer first = spool.newBuffer();
        BodySpool.Buffer second = spool.newBuffer()) {
      first.add(bytes);
      second.add(Arrays.copyOfRange(bytes, 0, 40_000));
      assertThat(folder).isEmptyDirectory();

      second.add(Arrays.copyOfRange(bytes, 40_000, bytes.length));
      assertThat(folder.toFile().list()).hasSize(1);
      try (InputStream content = second.open()) {
        assertThat(content).hasBinaryContent(bytes);
      }
      assertThat(first.asFile()).hasBinaryContent(bytes);
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void onAFullDiskSmallBodiesAlwaysPassAndLargeOnesWhileThereIsMemory() {
    BodySpool spool = new BodySpool(folder, Long.MAX_VALUE, bytes.length);
    try (BodySpool.Buffer first = spool.newBuffer();
        BodySpool.Buffer second = spool.newBuffer()) {
      first.add(bytes);
      second.add(new byte[BodySpool.ALWAYS_IN_MEMORY]);
      assertThatThrownBy(() -> second.add(bytes)).hasMessageContaining("disk is nearly full");
    }
    try (BodySpool.Buffer later = spool.newBuffer()) {
      later.add(bytes);
    }
    assertThat(folder).isEmptyDirectory();
  }
}
