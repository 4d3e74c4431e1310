package dev.headway.runners.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Properties;
import org.junit.jupiter.api.Test;

class ScriptValuesTest {
  @Test
  void aMarkerInQuotesIsFoundOnlyIfTheJobHasThatParameter() {
    Properties properties = new Properties();
    properties.setProperty("param.day", "1");
    properties.setProperty("param.hour", "2");

    assertThat(
            new ScriptValues(properties)
                .quotedParametersOf("SELECT ':day', :hour, ':mm', 'a:hour'"))
        .containsExactly("day");
  }

  @Test
  void variablesOfTheProcessThatHaveNoValueAreFound() {
    assertThat(
            ScriptValues.unsetInProcess(
                "'${env:PATH} ${env:NO_SUCH_DAY} ${system:user.name} ${system:no.such.day} ${day}'"))
        .containsExactly("env:NO_SUCH_DAY", "system:no.such.day");
  }
}
