package dev.headway.jobtypes.kit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class PropertyValuesTest {
  @Test
  void argumentsMayStandOnLinesOfTheirOwn() {
    assertThat(PropertyValues.words(Optional.of("--day 1\n--dry-run\n'a\nb'")))
        .containsExactly("--day", "1", "--dry-run", "a\nb");
  }
}
