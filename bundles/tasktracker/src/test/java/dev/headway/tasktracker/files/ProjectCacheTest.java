package dev.headway.tasktracker.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.input.BrokenInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProjectCacheTest {
  private static final int ZIP_BYTES = 10;

  @TempDir Path folder;
  private final List<String> fetched = new ArrayList<>();

  @Test
  void aZipIsFetchedOnceHoweverOftenItIsUsed() throws IOException {
    ProjectCache cache = cacheWithRoomFor(1);

    use(cache, "a", "a", "a");

    assertThat(fetched).containsExactly("a");
  }

  @Test
  void theLeastRecentlyUsedZipMakesRoom() throws IOException {
    ProjectCache cache = cacheWithRoomFor(2);

    use(cache, "a", "b", "a", "c");

    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("a", "c");
  }

  @Test
  void anEvictedZipIsFetchedAgain() throws IOException {
    use(cacheWithRoomFor(1), "a", "b", "a");

    assertThat(fetched).containsExactly("a", "b", "a");
  }

  @Test
  void aZipLargerThanTheLimitIsUsedButNotKept() throws IOException {
    use(new ProjectCache(folder, ZIP_BYTES - 1, this::open), "a");

    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aZipInUseIsNotEvicted() throws IOException {
    ProjectCache cache = cacheWithRoomFor(0);

    cache.withArchive(
        "a",
        archive -> {
          use(cache, "b", "a");
          assertThat(archive).hasContent(content("a"));
        });

    assertThat(fetched).containsExactly("a", "b");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aZipWhoseUserFailedCanStillBeEvicted() throws IOException {
    ProjectCache cache = cacheWithRoomFor(1);
    assertThatThrownBy(
            () ->
                cache.withArchive(
                    "a",
                    archive -> {
                      throw new IOException("disk full");
                    }))
        .hasMessage("disk full");

    use(cache, "b");

    assertThat(folder.toFile().list()).containsExactly("b");
  }

  @Test
  void aFetchThatBreaksHalfWayLeavesNothingAndIsTriedAgain() throws IOException {
    InputStream broken = new BrokenInputStream(() -> new IOException("cut off"));
    ProjectCache cache =
        new ProjectCache(
            folder,
            100,
            hash -> fetched.isEmpty() ? new SequenceInputStream(open(hash), broken) : open(hash));

    assertThatThrownBy(() -> use(cache, "a")).hasMessage("cut off");
    assertThat(folder).isEmptyDirectory();

    use(cache, "a");
    assertThat(fetched).containsExactly("a", "a");
  }

  @Test
  void aJobTrackerThatIsAwayIsWaitedFor() throws IOException {
    ProjectCache cache =
        new ProjectCache(
            folder,
            100,
            hash -> {
              InputStream content = open(hash);
              if (fetched.size() == 1) {
                throw RefusedException.unavailable("Away.", null);
              }
              return content;
            });
    use(cache, "a");
    assertThat(fetched).containsExactly("a", "a");
  }

  @Test
  void whatAnEarlierWorkerLeftIsNotTrusted() throws IOException {
    Files.writeString(folder.resolve("a"), "torn");

    ProjectCache cache = cacheWithRoomFor(1);

    assertThat(folder).isEmptyDirectory();
    use(cache, "a");
    assertThat(fetched).containsExactly("a");
  }

  private ProjectCache cacheWithRoomFor(int zips) throws IOException {
    return new ProjectCache(folder, (long) zips * ZIP_BYTES, this::open);
  }

  private InputStream open(String hash) {
    fetched.add(hash);
    return new ByteArrayInputStream(content(hash).getBytes(UTF_8));
  }

  private static void use(ProjectCache cache, String... hashes) throws IOException {
    for (String hash : hashes) {
      cache.withArchive(hash, archive -> assertThat(archive).hasContent(content(hash)));
    }
  }

  private static String content(String hash) {
    return hash.repeat(ZIP_BYTES);
  }
}
