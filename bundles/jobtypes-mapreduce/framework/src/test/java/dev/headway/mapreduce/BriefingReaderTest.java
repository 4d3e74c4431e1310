package dev.headway.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BriefingReaderTest {
  @TempDir Path mailbox;

  private void append(String text) throws IOException {
    Files.writeString(
        mailbox.resolve("briefings"), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  @Test
  void eachLineIsReadOnceAndOnlyWhenItIsComplete() throws IOException {
    BriefingReader reader = new BriefingReader(mailbox);
    append("{\"n\": 1}\n{\"n\":");
    assertThat(reader.next()).map(Object::toString).containsExactly("{\"n\":1}");
    assertThat(reader.next()).isEmpty();
    append(" \"é\"}\n");
    assertThat(reader.next()).map(Object::toString).containsExactly("{\"n\":\"é\"}");
  }

  @Test
  void aLineThatACrashCutShortIsSkipped() throws IOException {
    append("{\"n\":\n\n{\"n\": 2}\n");
    assertThat(new BriefingReader(mailbox).next())
        .map(Object::toString)
        .containsExactly("{\"n\":2}");
  }
}
