package dev.headway.web.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
  @TempDir Path folder;
  private final byte[] bytes = new byte[100_000];

  @Test
  void whatDoesNotFitInMemoryMovesToAFileWhole() throws IOException {
    new Random(1).nextBytes(bytes);
    Spool spool = new Spool(folder, 0, 150_000);
    try (Spool.Buffer first = spool.newBuffer();
        Spool.Buffer second = spool.newBuffer()) {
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
    Spool spool = new Spool(folder, Long.MAX_VALUE, bytes.length);
    try (Spool.Buffer first = spool.newBuffer();
        Spool.Buffer second = spool.newBuffer()) {
      first.add(bytes);
      second.add(new byte[Spool.ALWAYS_IN_MEMORY]);
      assertThatThrownBy(() -> second.add(bytes)).hasMessageContaining("disk is nearly full");
    }
    try (Spool.Buffer later = spool.newBuffer()) {
      later.add(bytes);
    }
    assertThat(folder).isEmptyDirectory();
  }
}
