package dev.headway.auth.login;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.Settings;
import dev.headway.internal.store.LoginStore;
import dev.headway.testing.FakeTimeSource;
import dev.headway.testing.ManualClock;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class LoginSessionsTest {
  private final ManualClock clock = new ManualClock();
  private final MemoryStore store = new MemoryStore(new HashMap<>());
  private final LoginSessions logins = logins(Map.of());

  @Test
  void eachIdStandsForItsOwnUser() {
    String ann = logins.open("ann", false);
    String bob = logins.open("bob", false);

    assertThat(logins.find(ann).map(LoginStore.Login::user)).contains("ann");
    assertThat(logins.find(bob).map(LoginStore.Login::user)).contains("bob");
    assertThat(logins.find("ann").map(LoginStore.Login::user)).isEmpty();
  }

  @Test
  void closingALoginLeavesTheUsersOthersOpen() {
    String closed = logins.open("ann", false);
    String other = logins.open("ann", false);

    logins.close(closed);

    assertThat(logins.find(closed).map(LoginStore.Login::user)).isEmpty();
    assertThat(logins.find(other).map(LoginStore.Login::user)).contains("ann");
  }

  @Test
  void aLoginExpiresAfterTenIdleHoursAndALookUpDoesNotReviveIt() {
    String early = logins.open("ann", false);
    clock.advance(Duration.ofMillis(1));
    String late = logins.open("bob", false);

    clock.advance(Duration.ofHours(10).minusMillis(1));

    assertThat(logins.find(late).map(LoginStore.Login::user)).contains("bob");
    assertThat(logins.find(early).map(LoginStore.Login::user)).isEmpty();
    assertThat(logins.find(early).map(LoginStore.Login::user)).isEmpty();
  }

  @Test
  void useKeepsALoginOpen() {
    String id = logins.open("ann", false);

    for (int i = 0; i < 3; i++) {
      clock.advance(Duration.ofHours(9));
      assertThat(logins.find(id).map(LoginStore.Login::user)).contains("ann");
    }
  }

  @Test
  void theIdleTimeIsASettingInMilliseconds() {
    LoginSessions brief = logins(Map.of("session.time.to.live", "500"));
    String id = brief.open("ann", false);

    clock.advance(Duration.ofMillis(499));
    assertThat(brief.find(id).map(LoginStore.Login::user)).contains("ann");
    clock.advance(Duration.ofMillis(500));
    assertThat(brief.find(id).map(LoginStore.Login::user)).isEmpty();
  }

  private LoginSessions logins(Map<String, String> values) {
    return new LoginSessions(
        new Settings(Path.of("home"), Path.of("state"), false, clock, values), store);
  }

  @Test
  void aClockThatIsSetNeitherEndsALoginNorLengthensIt() {
    for (long days : List.of(11L, -11L)) {
      AtomicLong time = new AtomicLong(Duration.ofDays(100).toMillis());
      FakeTimeSource machine = new FakeTimeSource(time);
      Clock steady = machine.newClock(ZoneOffset.UTC);
      LoginSessions jumping =
          new LoginSessions(
              new Settings(Path.of("home"), Path.of("state"), false, steady, Map.of()), store);
      String used = jumping.open("ann", false);
      String idle = jumping.open("bob", false);

      machine.setErrorAndFollow(steady, Duration.ofDays(days).toMillis());
      time.addAndGet(Duration.ofHours(9).toMillis());
      assertThat(jumping.find(used)).isPresent();
      time.addAndGet(Duration.ofHours(1).toMillis());
      assertThat(jumping.find(idle)).isEmpty();
    }
  }

  @Test
  void aLoginCanLastThirtyDays() {
    LoginSessions lasting = logins(Map.of("session.time.to.live", "2592000000"));
    String id = lasting.open("ann", false);

    clock.advance(Duration.ofDays(30).minusMillis(1));

    assertThat(lasting.find(id)).isPresent();
  }

  @Test
  void aLoginAndItsUseOutlastARestartButNotItsUsersRemoval() {
    String id = logins.open("ann", true);
    clock.advance(Duration.ofHours(9));
    logins.find(id);
    clock.advance(Duration.ofHours(9));
    assertThat(logins(Map.of()).find(id).map(LoginStore.Login::isBrowserLogin)).contains(true);
    assertThat(store.logins()).doesNotContainKey(id);
    store.logins().clear();
    assertThat(logins.find(id)).isEmpty();
  }

  private record MemoryStore(Map<String, Login> logins) implements LoginStore {
    @Override
    public void add(String hash, Login login, long now) {
      logins.put(hash, login);
    }

    @Override
    public Optional<Login> find(String hash) {
      return Optional.ofNullable(logins.get(hash));
    }

    @Override
    public void extend(String hash, long expiryTime) {
      logins.computeIfPresent(
          hash, (key, old) -> new Login(old.user(), old.isBrowserLogin(), expiryTime));
    }

    @Override
    public void delete(String hash) {
      logins.remove(hash);
    }
  }
}
