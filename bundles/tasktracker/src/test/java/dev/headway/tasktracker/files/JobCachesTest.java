package dev.headway.tasktracker.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.Settings;
import dev.headway.core.worker.RunKey;
import dev.headway.tasktracker.account.JobAccounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobCachesTest {
  @TempDir Path home;
  private final List<RunKey> unfinished = new ArrayList<>();

  private JobCaches cachesOnDay(int day, boolean isDurable) {
    Settings settings =
        new Settings(
            home,
            home,
            isDurable,
            Clock.offset(Clock.systemUTC(), Duration.ofDays(day)),
            Map.of("headway.job.caches.size", "5k"));
    return new JobCaches(
        settings,
        home.resolve("worker"),
        new JobAccounts(settings),
        () -> unfinished,
        Runnable::run);
  }

  private static Path fill(JobCaches caches, String project) throws IOException {
    return Files.write(
        caches.open(project, true, Optional.empty(), "python").resolve("file"), new byte[2000]);
  }

  @Test
  void theLeastRecentlyUsedGoFirstUnlessTheirProjectHasAnUnfinishedRun() throws Exception {
    Path busy = fill(cachesOnDay(0, true), "busy");
    Path older = fill(cachesOnDay(1, true), "older");
    Path newer = fill(cachesOnDay(2, true), "newer");
    unfinished.add(new RunKey(1, 1));
    Files.createDirectory(ProjectFolder.of(home.resolve("worker"), "busy").runs().resolve("1-1"));

    cachesOnDay(3, true).sweepIfDue(false);

    assertThat(older).doesNotExist();
    assertThat(List.of(busy, newer)).allMatch(Files::exists);
    assertThat(ProjectFolder.of(home.resolve("worker"), "older").caches().toFile().list())
        .containsExactlyInAnyOrder("confined", "last-use", "lock");

    cachesOnDay(3, true).sweepIfDue(true);

    assertThat(newer).doesNotExist();
    assertThat(busy).exists();
  }

  @Test
  void aCacheThatIsIdleForAMonthIsDeleted() throws Exception {
    Path file = fill(cachesOnDay(0, true), "a");

    cachesOnDay(29, true).sweepIfDue(false);
    assertThat(file).exists();
    cachesOnDay(31, true).sweepIfDue(false);
    assertThat(file).doesNotExist();
  }

  @Test
  void aLinkThatAJobLeftIsNotFollowed() throws Exception {
    JobCaches caches = cachesOnDay(0, true);
    Path outside =
        Files.writeString(Files.createDirectory(home.resolve("conf")).resolve("key"), "");
    Path cache = caches.open("a", true, Optional.empty(), "python");
    Files.delete(cache);
    Files.createSymbolicLink(cache, outside.getParent());
    Files.createSymbolicLink(cache.resolveSibling("other"), outside.getParent());

    assertThat(caches.open("a", true, Optional.empty(), "python")).isEmptyDirectory();
    caches.sweepIfDue(true);

    assertThat(cache.getParent()).isEmptyDirectory();
    assertThat(outside).exists();
  }

  @Test
  void aLocalRunKeepsItsCacheFromOtherLocalRunsUntilItEnds() throws Exception {
    Path file;
    try (JobCaches first = cachesOnDay(0, false);
        JobCaches second = cachesOnDay(40, false)) {
      file = fill(first, "a");
      fill(second, "b");
      assertThat(file).exists().startsWith(home.resolve("local-runs"));
    }
    try (JobCaches third = cachesOnDay(40, false)) {
      fill(third, "b");
      assertThat(file).doesNotExist();
    }
  }
}
