package dev.headway.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.worker.AttemptId;
import dev.headway.tasktracker.launch.AttemptFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The copying of a log from replies that break off anywhere. */
class LogCopyTest {
  private static final AttemptId ATTEMPT = new AttemptId(new TaskId(new RunKey(1, 2), 3, 0), 0);
  private static final Instant START = Instant.parse("2026-03-02T04:00:00Z");
  private static final String FIRST = "\036headway DEBUG Pod: jobs/name\n";
  private static final String MARKER = LogCopy.outputsMarker(ATTEMPT) + "\n";

  private record Line(Instant time, String text) {}

  @TempDir Path folder;

  /** Each call reads the files anew, as a restarted worker does. */
  private PodOutput output(long limit) {
    return new PodOutput(new AttemptFiles(folder, folder, ATTEMPT), limit);
  }

  private String copied() throws IOException {
    PodOutput output = output(1 << 30);
    return new String(output.read(0, (int) output.size()), UTF_8);
  }

  private static List<Line> lines(String... texts) {
    return IntStream.range(0, texts.length)
        .mapToObj(index -> new Line(START.plusMillis(300L * (index / 3)), texts[index]))
        .toList();
  }

  /** Returns what a node sends. It takes the time from which to send in whole seconds. */
  private static byte[] reply(List<Line> lines, LogCopy copy) {
    Instant since = copy.since().orElse(Instant.MIN).truncatedTo(ChronoUnit.SECONDS);
    return lines.stream()
        .filter(line -> !line.time().isBefore(since))
        .map(line -> line.time() + " " + line.text())
        .collect(Collectors.joining())
        .getBytes(UTF_8);
  }

  private LogCopy copyAll(List<Line> lines) throws IOException {
    LogCopy copy = new LogCopy(output(1 << 30), ATTEMPT);
    copy.accept(List.of(ByteBuffer.wrap(reply(lines, copy))));
    return copy;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void repliesThatBreakOffAnywhereGiveTheLogOnceAndThenTheOutputs(int seed) throws IOException {
    Random random = new Random(seed);
    List<String> texts = new ArrayList<>(List.of(FIRST));
    random
        .ints(200, 0, 40)
        .forEach(length -> texts.add("é ".repeat(length == 7 ? 50_000 : length) + "\n"));
    String unfinished = "x".repeat(65_536 - random.nextInt(MARKER.length()));
    String log = String.join("", texts) + unfinished;
    texts.addAll(List.of(unfinished + MARKER, "{\"rows\":\n", "7}\n", MARKER));
    List<Line> lines = lines(texts.toArray(String[]::new));

    for (int breaks = 0; breaks < 20; breaks++) {
      LogCopy copy = new LogCopy(output(1 << 30), ATTEMPT);
      byte[] reply = reply(lines, copy);
      for (int sent = 0, end = random.nextInt(reply.length / 4); sent < end; ) {
        int length = Math.min(end - sent, 1 + random.nextInt(9000));
        copy.accept(List.of(ByteBuffer.wrap(reply, sent, length)));
        sent += length;
      }
      assertThat(log.startsWith(copied().replaceFirst("\uFFFD$", ""))).isTrue();
    }
    LogCopy last = copyAll(lines);

    assertThat(last.finish()).isTrue();
    assertThat(copied().equals(log)).isTrue();
    assertThat(last.outputs().orElseThrow()).asString(UTF_8).isEqualTo("{\"rows\":\n7}");
  }

  @Test
  void outputsThatAreCutShortDoNotCount() throws IOException {
    LogCopy copy = copyAll(lines(FIRST, MARKER, "{}\n"));

    assertThat(copy.finish()).isFalse();
    assertThat(copy.outputs()).isEmpty();
  }

  @Test
  void anErrorFromTheNodeIsNotTakenForTheLog() throws IOException {
    LogCopy copy = new LogCopy(output(1 << 30), ATTEMPT);
    copy.accept(List.of(UTF_8.encode("unable to retrieve container logs for containerd://1234")));

    assertThat(copy.finish()).isFalse();
    assertThat(copied()).isEmpty();
  }

  @Test
  void linesThatTheNodeHasRotatedAwayAreReported() throws IOException {
    List<Line> lines = lines(FIRST, "a\n", "b\n", "c\n", "d\n", "e\n", "f\n");
    copyAll(lines.subList(0, 2));

    copyAll(lines.subList(6, 7));
    copyAll(lines.subList(6, 7));

    assertThat(copied())
        .startsWith(FIRST + "a\n")
        .containsOnlyOnce("may be missing")
        .endsWith("read it.\nf\n");
  }

  @Test
  void soIsAMissingStart() throws IOException {
    copyAll(lines("late\n"));
    copyAll(lines("late\n"));

    assertThat(copied()).containsOnlyOnce("may be missing").endsWith("read it.\nlate\n");
  }

  @Test
  void pastTheLimitOnlyTheLatestOutputIsKept() throws IOException {
    byte[] all = new byte[9 << 20];
    new Random(1).nextBytes(all);
    PodOutput output = output(1000);
    for (int start = 0; start < all.length; start += 70_001) {
      output.write(
          start,
          Arrays.copyOfRange(all, start, Math.min(all.length, start + 70_001)),
          new PodOutput.Mark(START, start));
    }
    // An old part that is copied again must not overwrite the end.
    output.write(3 << 20, new byte[1 << 20], new PodOutput.Mark(START, 3 << 20));

    byte[] kept = output(1000).read(0, all.length);

    assertThat(Arrays.mismatch(kept, all)).isGreaterThan(1000);
    assertThat(Arrays.equals(kept, 8 << 20, 9 << 20, all, 8 << 20, 9 << 20)).isTrue();
    assertThat(Files.size(new AttemptFiles(folder, folder, ATTEMPT).output())).isLessThan(3 << 20);
  }
}
