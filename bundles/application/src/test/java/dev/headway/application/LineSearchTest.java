package dev.headway.application;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.log.LogPage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LineSearchTest {
  private static final String PREFIX = "01-03-2026 04:00:00 UTC load INFO - ";

  private static LogPage page(String text, long size) {
    return new LogPage(100, text.getBytes(UTF_8).length, text, size);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "KeyError: 'day'|1",
        "java.io.IOException|1",
        "Traceback (most recent call last):|1",
        "'\u001b[31mERROR\u001b[0m no table'|1",
        "sh: 1: psql: not found|1",
        "0 errors, 0 failed|0",
        "Loading error_codes.csv|0"
      })
  void anErrorIsKnownByTheUsualWordsOfPrograms(String text, int matches) {
    assertThat(LineSearch.ERRORS.searchPage(page(PREFIX + text + "\n", 0), 9).matches())
        .hasSize(matches);
  }

  @Test
  void offsetsAreInBytesAndALineMatchesOnce() {
    LineSearch.Result result =
        LineSearch.of("café").searchPage(page("été\nCAFé café\nend\n", 0), 9);

    assertThat(result.matches()).containsExactly(new LineSearch.Match(106, "CAFé café"));
    assertThat(result.next()).isEqualTo(122);
  }

  @Test
  void aLineThatThePageCutsIsLeftForTheNext() {
    assertThat(LineSearch.of("x").searchPage(page("a\nx and so", 999), 9))
        .isEqualTo(new LineSearch.Result(List.of(), 102));
  }

  @Test
  void aSearchThatReachesItsLimitResumesAfterItsLastMatch() {
    assertThat(LineSearch.of("x").searchPage(page("x\nx\nx\n", 0), 2).next()).isEqualTo(104);
  }
}
