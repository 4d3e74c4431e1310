package dev.headway.runners.hive;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.UnknownHostException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class HiveConnectorTest {
  private static final String URL = "jdbc:hive2://a:1,b:2/sales;user=ana;trustStorePassword=pw?x=y";

  @Test
  void aMessageNeverQuotesTheSecretsOfTheUrl() {
    assertThat(HiveConnector.failureReason(new SQLException("Bad URL " + URL), URL))
        .isEqualTo("Bad URL jdbc:hive2://a:1,b:2");
    assertThat(
            HiveConnector.failureReason(
                new SQLException("At 9: sales;user=ana;trustStorePassword=pw"), URL))
        .isEqualTo("At 9: sales;user=********;trustStorePassword=********");
  }

  @Test
  void theInnermostCauseIsTheReason() {
    assertThat(
            HiveConnector.failureReason(
                new SQLException("No transport", new UnknownHostException("a")), URL))
        .isEqualTo("There is no host a");
  }
}
