package dev.headway.jobtypes.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PigParameterTest {
  @ParameterizedTest
  @ValueSource(strings = {"New York", "day=2026-03-03", "1\n2", "#1"})
  void aValueThatPigWouldCutShortIsQuoted(String value) throws Exception {
    assertThat(PigParameter.of("k", value)).isEqualTo("k='" + value + "'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"town == 'Lyon'", "'a' , 'b'"})
  void itsOwnQuotesDecideWhichKindGoesAroundIt(String value) throws Exception {
    assertThat(PigParameter.of("k", value)).isEqualTo("k=\"" + value + "\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Lyon", "Lyon ", "1 May", "/in/day=1", "'New York'", "'it\\'s'", "`date +%F`"})
  void oneThatPigReadsWholeIsLeftAlone(String value) throws Exception {
    assertThat(PigParameter.of("k", value)).isEqualTo("k=" + value);
  }

  @Test
  void oneThatCannotBeQuotedIsRefused() {
    assertThatThrownBy(() -> PigParameter.of("k", "a == '\"'"))
        .hasMessageStartingWith("'param.k' has both kinds of quotation mark");
  }
}
