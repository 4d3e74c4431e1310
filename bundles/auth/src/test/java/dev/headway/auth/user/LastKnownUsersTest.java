package dev.headway.auth.user;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.user.User;
import dev.headway.core.user.UserDirectory;
import dev.headway.internal.store.UserStore;
import dev.headway.testing.ManualClock;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LastKnownUsersTest {
  private static final User ANN = new User("ann", Set.of(), Set.of(), Set.of(), null);

  private final ManualClock clock = new ManualClock();
  private Supplier<Optional<User>> answer = () -> Optional.of(ANN);
  private Settings settings;
  private LastKnownUsers known;

  @BeforeEach
  void start(@TempDir Path home) {
    settings = new Settings(home, home, false, clock, Map.of());
    User other = new User("admin", Set.of(), Set.of(), Set.of(), null);
    UserStore store =
        (UserStore)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {UserStore.class},
                (proxy, method, arguments) ->
                    method.getName().equals("list")
                        ? List.of(new UserStore.Account(other, ""))
                        : Optional.empty());
    UserRegistry users = new UserRegistry(settings, store);
    users.addDirectory(
        new UserDirectory() {
          @Override
          public Optional<User> find(String name) {
            return answer.get();
          }

          @Override
          public boolean accepts(String name, String password) {
            return false;
          }
        });
    known = new LastKnownUsers(users);
  }

  @Test
  void nobodyIsGoneBeforeAllDirectoriesHaveStarted() {
    answer = Optional::empty;
    assertThatThrownBy(() -> known.find("ann")).isInstanceOf(RefusedException.class);
  }

  @Test
  void aDirectoryThatFailsLeavesItsLastAnswerAndOneThatAnswersReplacesIt() {
    known.setStarted(settings);
    assertThat(known.findCached("ann")).contains(ANN);

    answer =
        () -> {
          throw new IllegalStateException("It is away.");
        };
    clock.advance(Duration.ofDays(1));
    assertThatThrownBy(() -> known.find("ann")).isInstanceOf(RefusedException.class);
    assertThatThrownBy(() -> known.findCached("bob")).isInstanceOf(RefusedException.class);
    assertThat(known.findCached("ann")).contains(ANN);

    answer = Optional::empty;
    assertThat(known.find("ann")).isEmpty();
    assertThat(known.findCached("ann")).isEmpty();
  }
}
