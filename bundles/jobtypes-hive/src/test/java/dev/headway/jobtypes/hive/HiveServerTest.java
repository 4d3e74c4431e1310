package dev.headway.jobtypes.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.testkit.FakeTaskContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HiveServerTest {
  private static final Map<String, String> SITE =
      Map.of(
          "hive.url",
          "jdbc:hive2://site:1",
          "hive.user",
          "siteuser",
          "hive.password",
          "sitepassword");

  @TempDir Path folder;

  private HiveServer server(Map<String, String> properties) throws InvalidJobException {
    return HiveServer.of(
            new FakeTaskContext(new HiveJobType(), folder)
                .withProperties(properties)
                .withSettings(SITE))
        .orElseThrow();
  }

  @Test
  void theSitesPasswordGoesOnlyWithTheSitesServerAndUser() throws Exception {
    assertThat(server(Map.of()).password()).contains("sitepassword");
    assertThat(server(Map.of("hive.url", "jdbc:hive2://other:1")).password()).isEmpty();
    assertThat(server(Map.of("hive.user", "ana")).password()).isEmpty();
    assertThat(server(Map.of("hive.user", "ana", "hive.password", " a ")).password())
        .contains(" a ");
  }

  @Test
  void theLoginIsOnlyInAFileThatOthersCannotRead() throws Exception {
    FakeTaskContext task =
        new FakeTaskContext(new HiveJobType(), folder)
            .withProperty("hive.query", "select 1")
            .withSettings(SITE);
    Path request =
        Path.of(
            HiveJob.of(task)
                .runnerArguments(task, Map.of("driver.password", "sitepassword"))
                .get(1));
    assertThat(request).content().contains("driver.password=sitepassword");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(request)))
        .isEqualTo("rw-------");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "host:10000;password=x",
        "jdbc:hive2://",
        "jdbc:hive2:///db",
        "jdbc:hive2://u:x@host"
      })
  void refusesAUrlWithoutQuotingIt(String url) {
    assertThatThrownBy(() -> server(Map.of("hive.url", url)))
        .hasMessage("'hive.url' must look like jdbc:hive2://host:10000/database.");
  }

  @ParameterizedTest
  @CsvSource({
    "h:1, h:1/;hive.server2.proxy.user=ana",
    "h:1/db;ssl=true;, h:1/db;ssl=true;hive.server2.proxy.user=ana",
    "h:1/db?a=b#c=d, h:1/db;hive.server2.proxy.user=ana?a=b#c=d"
  })
  void theProxyUserJoinsTheSessionsSettings(String given, String expected) throws Exception {
    assertThat(server(Map.of("hive.url", "jdbc:hive2://" + given)).urlWithProxyUser("ana"))
        .isEqualTo("jdbc:hive2://" + expected);
  }

  @Test
  void aJobCannotAddToTheUrlOrChooseAnotherProxyUser() {
    assertThatThrownBy(() -> server(Map.of()).urlWithProxyUser("ana;ssl=false"))
        .hasMessageContaining("not the name of a user");
    assertThatThrownBy(
            () ->
                server(Map.of("hive.url", "jdbc:hive2://h/;hive.server2.proxy.user=root"))
                    .urlWithProxyUser("ana"))
        .hasMessageContaining("may not set");
  }
}
