package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretArgumentsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "secret.db=",
        "-Papi_key=",
        "--param=db_password=",
        "load:secret.db=",
        "--password=",
        "jdbc:postgresql://db/x?user=me&password="
      })
  void aValueIsHiddenWhereItsKeySuggestsASecret(String key) {
    assertThat(new SecretArguments(List.of(key + "a=\"b")).hideIn("No '" + key + "a=\"b' here"))
        .isEqualTo("No '" + key + "********' here");
  }

  @Test
  void strayWordsAreHiddenOnlyAfterTheMentionOfASecret() {
    List<String> stray = List.of("early", "--password", "two", "words");

    assertThat(new SecretArguments(stray).hideIn("'early', '--password', 'two', 'words'", stray))
        .isEqualTo("'early', '--password', '********', '********'");
  }
}
