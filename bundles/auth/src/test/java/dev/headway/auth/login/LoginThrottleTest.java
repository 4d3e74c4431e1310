package dev.headway.auth.login;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.http.HttpFailure;
import dev.headway.testing.ManualClock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoginThrottleTest {
  private final ManualClock clock = new ManualClock();
  private final LoginThrottle throttle = new LoginThrottle(clock);
  private final AtomicInteger checks = new AtomicInteger();
  private final AtomicInteger locks = new AtomicInteger();

  private String guess(String name, String address, boolean isRight) {
    try {
      return throttle
              .check(
                  name,
                  address,
                  () -> Optional.of(checks.incrementAndGet()).filter(any -> isRight),
                  locks::incrementAndGet)
              .isPresent()
          ? "in"
          : "wrong";
    } catch (HttpFailure failure) {
      return failure.getMessage().replaceFirst(".*again in ", "");
    }
  }

  @Test
  void afterFiveWrongPasswordsEvenTheRightOneWaitsAndTheWaitDoubles() {
    IntStream.range(0, 5).forEach(i -> assertThat(guess("ann", "a", false)).isEqualTo("wrong"));
    assertThat(guess(" ANN", "a", true)).isEqualTo("30s.");
    clock.advance(Duration.ofSeconds(30));
    assertThat(guess("ann", "a", false)).isEqualTo("wrong");
    assertThat(guess("ann", "a", true)).isEqualTo("1m.");
    clock.advance(Duration.ofMinutes(1));
    assertThat(List.of(guess("ann", "a", true), guess("ann", "a", false), guess("ann", "a", true)))
        .containsExactly("in", "wrong", "in");
    assertThat(locks).hasValue(1);
  }

  @Test
  void throttlingAffectsNeitherOtherAddressesNorOtherUsers() {
    IntStream.range(0, 9).forEach(i -> guess("ann", "a", false));
    assertThat(List.of(guess("ann", "b", true), guess("bob", "a", true))).containsOnly("in");
  }

  @Test
  void guessesThatArriveTogetherGainNothing() {
    IntStream.range(0, 200).parallel().forEach(i -> guess("ann", "a", false));
    assertThat(checks).hasValue(5);
  }
}
