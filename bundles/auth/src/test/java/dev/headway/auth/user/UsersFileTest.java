package dev.headway.auth.user;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.internal.user.UsersFileContents;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsersFileTest {
  private static final String USERS =
      """
      <!-- A comment comes first. -->
      <azkaban-users>
        <user username="zoë" password="pässword" roles="reader, undefined" groups="etl,other" proxy="hive" email="z@example.org"/>
        <user username="nopassword"/>
        <group name="etl" roles="runner"/>
        <role name="reader" permissions="read,UNKNOWN"/>
        <role name="runner" permissions="EXECUTE"/>
      </azkaban-users>
      """;

  @TempDir Path home;
  private final List<String> removed = new ArrayList<>();

  private UsersFile open(byte[] content) throws IOException {
    Files.write(home.resolve("users.xml"), content);
    return new UsersFile(
        new Settings(
            home, home, false, Clock.systemUTC(), Map.of("user.manager.xml.file", "users.xml")),
        removed::add,
        name -> {});
  }

  static Stream<byte[]> savedFiles() {
    return Stream.of(
        USERS.getBytes(UTF_8),
        ("\uFEFF" + USERS.replace("\n", "\r\n")).getBytes(UTF_8),
        USERS.getBytes(StandardCharsets.UTF_16),
        ("<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>" + USERS).getBytes(ISO_8859_1));
  }

  @ParameterizedTest
  @MethodSource("savedFiles")
  void givesUsersTheRightsOfTheirRolesAndGroups(byte[] content) throws IOException {
    UsersFile file = open(content);
    UsersFileContents contents = file.current();
    assertThat(contents.users()).containsOnlyKeys("zoë");
    assertThat(contents.withRightsOfGroups(contents.users().get("zoë")))
        .isEqualTo(
            new User(
                "zoë",
                Set.of("etl", "other"),
                Set.of(Right.READ, Right.EXECUTE),
                Set.of("hive"),
                "z@example.org"));
    assertThat(file.accepts("zoë", "pässword")).isTrue();
    assertThat(file.accepts("zoë", "password")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"$2a$", "$2b$", "$2y$"})
  void aHashAcceptsItsPasswordAndNotItself(String prefix) throws IOException {
    String hash = prefix + Passwords.hash("secret").substring(4);
    UsersFile file = open(USERS.replace("pässword", hash).getBytes(UTF_8));
    assertThat(file.accepts("zoë", "secret")).isTrue();
    assertThat(file.accepts("zoë", hash)).isFalse();
  }

  @Test
  void followsChangesButKeepsItsUsersThroughABrokenOne() throws IOException {
    UsersFile file = open(USERS.getBytes(UTF_8));
    Files.writeString(home.resolve("users.xml"), USERS.substring(0, 80));
    assertThat(file.current().users()).containsOnlyKeys("zoë");
    Files.writeString(home.resolve("users.xml"), USERS.replace("zoë", "ann"));
    assertThat(file.current().users()).containsOnlyKeys("ann");
    Files.delete(home.resolve("users.xml"));
    assertThat(file.current().users()).isEmpty();
    assertThat(removed).containsExactly("zoë");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      <azkaban-users><user username="a" password="a&b"/></azkaban-users> | users.xml:1:
      <users/>                                                           | must be azkaban-users
      <!DOCTYPE x [<!ENTITY e "text">]><azkaban-users/>                  | DOCTYPE
      """)
  void aFileThatCannotBeReadStopsTheStart(String content, String cause) {
    assertThatThrownBy(() -> open(content.getBytes(UTF_8)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(cause);
  }
}
