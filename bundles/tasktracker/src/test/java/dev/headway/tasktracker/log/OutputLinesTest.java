package dev.headway.tasktracker.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.log.LogLine;
import dev.headway.internal.log.LogLine.Level;
import dev.headway.internal.secret.Masks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputLinesTest {
  private static final int MAX_LINE = OutputLines.MAX_LINE;
  private static final String SECRET = "hunter22";

  @Test
  void aLineEndsAtALineFeedACarriageReturnOrBoth() {
    assertThat(texts("a\nb\r\n10%\r20%\n\n", false)).containsExactly("a", "b", "10%", "20%", "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\nb", "a\nb\r"})
  void aLineThatMayYetGrowWaitsForTheEndOfTheOutput(String output) {
    assertThat(texts(output, false)).containsExactly("a");
    assertThat(texts(output, true)).containsExactly("a", "b");
  }

  @Test
  void theJvmsWarningsAboutItsLibrariesAreLeftOutAndNoOthers() {
    String output =
        """
        WARNING: Using incubator modules: jdk.incubator.vector, jdk.incubator.foreign
        WARNING: package sun.security.action not in java.base
        WARNING: A restricted method in java.lang.System has been called
        WARNING: java.lang.System::loadLibrary has been called by a.Loader in an unnamed module (file:/a.jar)
        WARNING: Use --enable-native-access=ALL-UNNAMED to avoid a warning for callers in this module
        WARNING: Restricted methods will be blocked in a future release unless native access is enabled

        WARNING: A terminally deprecated method in sun.misc.Unsafe has been called
        WARNING: sun.misc.Unsafe::objectFieldOffset has been called by a.Striped64 (file:/a.jar)
        WARNING: Please consider reporting this to the maintainers of class a.Striped64
        WARNING: sun.misc.Unsafe::objectFieldOffset will be removed in a future release
        WARNING: 3 rows were skipped

        OpenJDK 64-Bit Server VM warning: INFO: os::commit_memory(0x0, 1, 0) failed
        """;

    assertThat(texts(output, false))
        .containsExactly(
            "WARNING: 3 rows were skipped",
            "",
            "OpenJDK 64-Bit Server VM warning: INFO: os::commit_memory(0x0, 1, 0) failed");
  }

  @Test
  void theEndOfTheOutputAddsNoEmptyLine() {
    assertThat(texts("", true)).isEmpty();
    assertThat(texts("a\n", true)).containsExactly("a");
  }

  @Test
  void thePositionCountsTheBytesOfWholeLines() {
    OutputLines lines = new OutputLines("x\n报表\r\nrest".getBytes(UTF_8), 2, false, Masks.NONE);

    assertThat(drain(lines)).extracting(LogLine::text).containsExactly("报表");
    assertThat(lines.position()).isEqualTo(10);
  }

  @Test
  void bytesThatAreNotTextAreReplaced() {
    OutputLines lines = new OutputLines(new byte[] {'a', (byte) 0xFF, 'b'}, 0, true, Masks.NONE);

    assertThat(drain(lines)).extracting(LogLine::text).containsExactly("a\uFFFDb");
  }

  @Test
  void onlyALineOverTheLimitIsSplit() {
    assertThat(texts("x".repeat(MAX_LINE) + "\n", false))
        .extracting(String::length)
        .containsExactly(MAX_LINE);
    assertThat(texts("x".repeat(2 * MAX_LINE + 1) + "\n", false))
        .extracting(String::length)
        .containsExactly(MAX_LINE, MAX_LINE, 1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aLongLineIsNotSplitInsideACharacter(int bytesBeforeSplit) {
    String filler = "x".repeat(MAX_LINE - bytesBeforeSplit);

    assertThat(texts(filler + "😀", true)).containsExactly(filler, "😀");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 7})
  void aLongLineIsNotSplitInsideASecret(int bytesBeforeSplit) {
    String filler = "x".repeat(MAX_LINE - bytesBeforeSplit);

    assertThat(texts(filler + SECRET, true)).containsExactly(filler, Masks.MASK);
  }

  @Test
  void aHeadwayLineKeepsItsLevelAndIsMaskedToo() {
    assertThat(lines("\036headway DEBUG login " + SECRET + "\n", false))
        .containsExactly(new LogLine(Level.DEBUG, "login ********"));
  }

  @Test
  void aHeadwayLineAfterAnUnfinishedLineGetsALineOfItsOwn() {
    assertThat(lines("half\036headway WARN careful\n", false))
        .containsExactly(new LogLine(Level.INFO, "half"), new LogLine(Level.WARN, "careful"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"headway WARN text", "\036headway LOUD text"})
  void whatOnlyResemblesAHeadwayLineIsOutput(String text) {
    assertThat(lines(text, true)).containsExactly(new LogLine(Level.INFO, text));
  }

  private static List<String> texts(String output, boolean isLast) {
    return lines(output, isLast).stream().map(LogLine::text).toList();
  }

  private static List<LogLine> lines(String output, boolean isLast) {
    return drain(
        new OutputLines(output.getBytes(UTF_8), 0, isLast, Masks.of(Map.of("password", SECRET))));
  }

  private static List<LogLine> drain(OutputLines lines) {
    List<LogLine> log = new ArrayList<>();
    boolean more = true;
    while (more) {
      more = lines.next(log::add);
    }
    return log;
  }
}
