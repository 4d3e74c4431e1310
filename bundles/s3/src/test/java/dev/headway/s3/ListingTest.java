package dev.headway.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.internal.s3.ObjectGlob;
import dev.headway.internal.s3.ObjectPath;
import dev.headway.internal.s3.ObjectStore;
import dev.headway.testing.S3Server;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Patterns of objects, against a real server. */
class ListingTest {
  private static S3Server s3;
  private static ObjectStore store;

  @BeforeAll
  static void fill() throws Exception {
    s3 = S3Server.start();
    store =
        new S3Clients()
            .open(
                new ObjectStore.Access(
                    Optional.of(URI.create(s3.endpoint())),
                    Optional.empty(),
                    Optional.of(S3Server.ACCESS_KEY),
                    S3Server.SECRET_KEY));
    for (String key :
        List.of(
            "orders/day=1/a.csv",
            "orders/day=1/.a.csv",
            "orders/day=1/_SUCCESS",
            "orders/day=2/é +%41.csv",
            "orders/day=2/deep/b.csv",
            "orders/day=20.csv",
            "orders-old/c.csv")) {
      s3.put("lake", key, "");
    }
  }

  @AfterAll
  static void stop() throws IOException {
    if (s3 != null) {
      store.close();
      s3.close();
    }
  }

  private static List<String> matches(String pattern) throws IOException {
    return ObjectGlob.of("s3://lake/" + pattern).matches(store, 5000).stream()
        .map(url -> url.replace("s3://lake/", ""))
        .toList();
  }

  @Test
  void aPatternMatchesOneSegmentAtATime() throws IOException {
    assertThat(matches("orders/*/*.csv"))
        .containsExactly("orders/day=1/a.csv", "orders/day=2/é +%41.csv");
    assertThat(matches("orders/day={1,3}/.*")).containsExactly("orders/day=1/.a.csv");
    assertThat(matches("orders/day=2*")).containsExactly("orders/day=2", "orders/day=20.csv");
    assertThat(matches("orders/day=2*/")).containsExactly("orders/day=2");
  }

  @Test
  void aPlainNameMatchesThatObjectOrFolderAndNotALongerName() throws IOException {
    assertThat(matches("orders/day=1/_SUCCESS")).hasSize(1);
    assertThat(matches("orders")).containsExactly("orders");
    assertThat(matches("orders/day=1/_SUCC")).isEmpty();
  }

  @Test
  void aListingGoesOnPastItsFirstPage() throws Exception {
    for (int part = 0; part < 1100; part++) {
      s3.put("lake", "many/part-%04d".formatted(part), "");
    }
    assertThat(store.list(new ObjectPath("lake", "many/"), Optional.empty()).next()).isPresent();

    assertThat(matches("many/part-*")).hasSize(1100).doesNotHaveDuplicates();
    assertThat(matches("many/*1099")).containsExactly("many/part-1099");
  }

  @Test
  void aMissingBucketIsAnErrorAndNotAnEmptyList() {
    assertThatThrownBy(() -> ObjectGlob.of("s3://laek/orders/*").matches(store, 1))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("NoSuchBucket");
  }
}
