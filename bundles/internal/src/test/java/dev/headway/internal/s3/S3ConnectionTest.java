package dev.headway.internal.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.internal.connection.ConnectionCheck;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class S3ConnectionTest {
  private static ConnectionSettings connection(String name, String url) {
    return new ConnectionSettings(name, url, "key", "secret", "");
  }

  private static String choose(String path, String name, ConnectionSettings... usable) {
    return S3Connection.choose(
            List.of(usable), Optional.ofNullable(name), ObjectPath.parse(path).orElseThrow())
        .name();
  }

  @Test
  void theNarrowestConnectionThatCoversAPathIsChosenUnlessOneIsNamed() {
    ConnectionSettings[] usable = {
      connection("all", "s3://lake"),
      connection("orders", "s3://lake/orders/"),
      connection("db", "jdbc:sqlite:x")
    };

    assertThat(choose("s3://lake/orders/*", null, usable)).isEqualTo("orders");
    assertThat(choose("s3://lake/orders-old/*", null, usable)).isEqualTo("all");
    assertThat(choose("s3://lake/orders/*", "all", usable)).isEqualTo("all");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3://lake/orders-old/a",
        "s3://lake/orders*/a",
        "s3://lake/*",
        "s3://lake2/orders/a"
      })
  void aConnectionReachesNothingOutsideItsFolder(String path) {
    assertThatThrownBy(() -> choose(path, "orders", connection("orders", "s3://lake/orders")))
        .hasMessageContaining("no connection named 'orders' that covers");
  }

  @Test
  void bucketsOfOneNameInTwoStoresAreNotGuessedAt() {
    assertThatThrownBy(
            () ->
                choose(
                    "s3://lake/a",
                    null,
                    connection("cloud", "s3://lake"),
                    connection("own", "s3://lake?endpoint=https://minio")))
        .hasMessageContaining("Name one of them: cloud, own.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3://minio:9000/lake",
        "s3://lake?endpiont=https://minio",
        "s3://lake?endpoint=minio:9000",
        "s3://key:secret@lake"
      })
  void aMalformedUrlIsRefused(String url) {
    assertThatThrownBy(() -> ConnectionCheck.check(connection("lake", url)))
        .hasMessageContaining("needs a URL such as s3://bucket");
  }
}
