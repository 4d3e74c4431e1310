package dev.headway.tasktracker.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.log.LogLine;
import dev.headway.internal.log.LogLine.Level;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.worker.LogPosition;
import dev.headway.tasktracker.process.OutputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttemptLogTest {
  private static final Clock CLOCK =
      Clock.fixed(Instant.parse("2024-03-05T17:08:09Z"), ZoneId.of("UTC"));
  private static final Masks MASKS = Masks.of(Map.of("password", "hunter22"));
  private static final Optional<List<LogLine>> RUNNING = Optional.empty();
  private static final Optional<List<LogLine>> ENDED =
      Optional.of(List.of(new LogLine(Level.DEBUG, "The end.")));
  private static final long NO_LIMIT = Long.MAX_VALUE;
  private static final long ROOM_FOR_ONE_LINE = 1;

  @TempDir Path folder;
  private final StringBuilder stored = new StringBuilder();
  private LogPosition position = LogPosition.START;

  @Test
  void outputIsStampedWithTheTimeAndTheJob() throws IOException {
    print("hello\n");

    AttemptLog.Part part = store(NO_LIMIT, RUNNING);

    assertThat(stored).hasToString("05-03-2024 17:08:09 UTC load INFO - hello\n");
    assertThat(part.isLast()).isFalse();
    assertThat(part.hasMore()).isFalse();
  }

  @Test
  void aJobThatPrintsNothingHasOnlyItsClosingLines() throws IOException {
    assertThat(store(NO_LIMIT, RUNNING).chunk().text()).isEmpty();
    assertThat(store(NO_LIMIT, ENDED).isLast()).isTrue();

    assertThat(texts()).containsExactly("The end.");
  }

  @Test
  void aPartThatWasLostCanBeReadAgain() throws IOException {
    print("one\ntwo\n");
    AttemptLog log = log(NO_LIMIT);
    AttemptLog.Part lost = log.read(position, "load", () -> MASKS, RUNNING);

    assertThat(log.read(position, "load", () -> MASKS, RUNNING)).isEqualTo(lost);
  }

  @Test
  void outputThatArrivesByteByByteGivesWholeMaskedLines() throws IOException {
    for (byte next : "报表 hunter22\r\nlast".getBytes(UTF_8)) {
      print(new byte[] {next});
      store(NO_LIMIT, RUNNING);
    }
    assertThat(texts()).containsExactly("报表 ********");

    store(NO_LIMIT, ENDED);
    assertThat(texts()).containsExactly("报表 ********", "last", "The end.");
  }

  @Test
  void muchOutputComesInPartsWithNoLineLostOrDoubled() throws IOException {
    List<String> expected = new ArrayList<>(printLines(30_000));
    expected.add("The end.");

    AttemptLog.Part part = store(NO_LIMIT, RUNNING);
    assertThat(part.hasMore()).isTrue();
    for (int i = 0; i < 100 && part.hasMore(); i++) {
      part = store(NO_LIMIT, ENDED);
    }

    assertThat(part.isLast()).isTrue();
    assertThat(texts()).isEqualTo(expected);
  }

  @Test
  void aFullLogSaysSoOnceAndStandsStillWhileTheJobRuns() throws IOException {
    printLines(3);
    store(ROOM_FOR_ONE_LINE, RUNNING);
    LogPosition full = position;

    print("more\n");
    assertThat(store(ROOM_FOR_ONE_LINE, RUNNING).hasMore()).isFalse();

    assertThat(position).isEqualTo(full);
    assertThat(texts()).hasSize(2).startsWith("line 0");
    assertThat(texts().get(1)).startsWith("The log has reached its limit.");
  }

  @Test
  void aFullLogGainsTheLastTwoThousandLinesAndACountOfTheRest() throws IOException {
    List<String> lines = printLines(3000);
    store(ROOM_FOR_ONE_LINE, RUNNING);

    assertThat(store(ROOM_FOR_ONE_LINE, ENDED).isLast()).isTrue();

    // Lines 1 to 999: nine of 7 bytes, ninety of 8 and nine hundred of 9.
    assertThat(texts().get(2)).isEqualTo("About 8,883 bytes of output are left out here.");
    assertThat(texts().subList(3, 2003)).isEqualTo(lines.subList(1000, 3000));
    assertThat(texts()).hasSize(2004).endsWith("The end.");
  }

  @Test
  void aTailOfLongLinesIsBoundedInBytesAndStartsAtALine() throws IOException {
    String line = "x".repeat(50_000);
    print("first\n" + (line + "\n").repeat(10));
    store(ROOM_FOR_ONE_LINE, RUNNING);

    store(ROOM_FOR_ONE_LINE, ENDED);

    assertThat(texts().get(2)).isEqualTo("About 250,005 bytes of output are left out here.");
    assertThat(texts().subList(3, texts().size() - 1)).hasSize(5).containsOnly(line);
  }

  @Test
  void aShortTailLeavesNothingOutAndIsMaskedLikeTheClosingLines() throws IOException {
    print("first\ntail hunter22\n");
    store(ROOM_FOR_ONE_LINE, RUNNING);

    store(ROOM_FOR_ONE_LINE, Optional.of(List.of(new LogLine(Level.ERROR, "bad hunter22"))));

    assertThat(texts()).hasSize(4).endsWith("tail ********", "bad ********");
  }

  @Test
  void aLogClosedEarlyGoesOnFromWhatWasStored() throws IOException {
    print("stored\n");
    store(NO_LIMIT, RUNNING);
    print("unread\n");

    AttemptLog.Part part = append(log(NO_LIMIT).closeEarly(position, "load", ENDED.orElseThrow()));

    assertThat(part.isLast()).isTrue();
    assertThat(texts()).containsExactly("stored", "The end.");
  }

  /**
   * Reads and stores the next part. It uses a new instance each time, as a restarted worker would.
   */
  private AttemptLog.Part store(long limit, Optional<List<LogLine>> closingLines)
      throws IOException {
    return append(log(limit).read(position, "load", () -> MASKS, closingLines));
  }

  /**
   * Appends a part, after checking that it starts where the log ends and that its positions count
   * bytes.
   */
  private AttemptLog.Part append(AttemptLog.Part part) {
    assertThat(part.chunk().from()).isEqualTo(position);
    stored.append(part.chunk().text());
    position = part.chunk().to();
    assertThat(position.length()).isEqualTo(stored.toString().getBytes(UTF_8).length);
    return part;
  }

  private AttemptLog log(long limit) {
    return new AttemptLog(new OutputFile(folder.resolve("output")), limit, CLOCK);
  }

  private List<String> texts() {
    return stored.toString().lines().map(line -> LogLine.parse(line).text()).toList();
  }

  private List<String> printLines(int count) throws IOException {
    List<String> lines = IntStream.range(0, count).mapToObj(n -> "line " + n).toList();
    print(String.join("\n", lines) + "\n");
    return lines;
  }

  private void print(String text) throws IOException {
    print(text.getBytes(UTF_8));
  }

  private void print(byte[] bytes) throws IOException {
    Files.write(
        folder.resolve("output"), bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
}
