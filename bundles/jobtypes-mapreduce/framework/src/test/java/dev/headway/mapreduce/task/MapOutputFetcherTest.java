package dev.headway.mapreduce.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.mapred.IndexRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MapOutputFetcherTest {
  @TempDir Path folder;
  private final TaskMailbox.Input input = new TaskMailbox.Input();
  private MapOutputFetcher outputs;

  @BeforeEach
  void beTheSecondReduce() throws IOException {
    outputs =
        new MapOutputFetcher(
            new TaskRequest(
                Files.writeString(folder.resolve("request"), "index=1\noutputs=" + folder)));
    input.folder = "map";
    input.isLocal = true;
  }

  @Test
  void aReduceReadsItsOwnPartition() throws IOException {
    Path output = Files.createDirectories(folder.resolve("map/output"));
    Files.writeString(output.resolve("file.out"), "onesecond");
    Files.write(
        output.resolve("file.out.index"),
        ByteBuffer.allocate(48)
            .putLong(0)
            .putLong(3)
            .putLong(3)
            .putLong(3)
            .putLong(6)
            .putLong(6)
            .array());

    IndexRecord part = outputs.locate(input);

    assertThat(part.partLength).isEqualTo(6);
    try (InputStream bytes = outputs.open(input, part)) {
      assertThat(bytes).hasContent("second");
    }
  }

  @Test
  void anOutputThatIsGoneOrCannotBeFetchedIsReportedAsMissing() {
    assertThatThrownBy(() -> outputs.locate(input))
        .isInstanceOf(MapOutputFetcher.MissingOutputException.class);
    input.isLocal = false;
    assertThatThrownBy(() -> outputs.locate(input))
        .isInstanceOf(MapOutputFetcher.MissingOutputException.class);
  }
}
