package dev.headway.jobtracker.properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.Settings;
import dev.headway.project.ArchiveProjectReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class SiteDefaultsCacheTest {
  @Test
  void filesAreReadAgainOnlyAfterAChangeEvenOneThatKeepsTheirSizeAndTime(@TempDir Path home)
      throws Exception {
    Path file = Files.createDirectories(home.resolve("jobtypes/hive")).resolve("plugin.properties");
    FileTime time = Files.getLastModifiedTime(Files.writeString(file, "queue=a"));
    SiteDefaultsCache cache =
        new SiteDefaultsCache(
            new Settings(home, home, false, Clock.systemUTC(), Map.of()),
            new ArchiveProjectReader());
    Set<SiteDefaults> read = Collections.newSetFromMap(new IdentityHashMap<>());
    do {
      Thread.sleep(100);
      cache.refresh();
    } while (read.add(cache.get()));

    Files.setLastModifiedTime(Files.writeString(file, "queue=b"), time);
    cache.refresh();
    assertThat(cache.get().byType().get("hive").get("queue").value()).isEqualTo("b");

    Files.delete(file);
    cache.refresh();
    assertThat(cache.get().byType().get("hive")).isEmpty();
  }
}
