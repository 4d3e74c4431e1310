package dev.headway.auth.user;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PasswordsTest {
  @Test
  void aHashMatchesOnlyItsOwnPassword() {
    String hash = Passwords.hash("Pässword 密");

    assertThat(Passwords.matches("Pässword 密", hash)).isTrue();
    assertThat(Passwords.matches("Pässword 码", hash)).isFalse();
    assertThat(Passwords.matches("", hash)).isFalse();
  }

  @Test
  void aHashIsSaltedAndNamesItsCost() {
    assertThat(Passwords.hash("same")).startsWith("$2b$11$").isNotEqualTo(Passwords.hash("same"));
  }

  @ParameterizedTest
  @ValueSource(ints = {71, 72, 500})
  void theLastCharacterOfALongPassPhraseCounts(int before) {
    String start = "x".repeat(before);
    String hash = Passwords.hash(start + "a");

    assertThat(Passwords.matches(start + "a", hash)).isTrue();
    assertThat(Passwords.matches(start + "b", hash)).isFalse();
  }

  @Test
  void tokensDifferAndNeedNoEscaping() {
    assertThat(Stream.generate(Passwords::randomToken).limit(100))
        .doesNotHaveDuplicates()
        .allMatch(token -> token.matches("[0-9a-f]{36}"));
  }
}
