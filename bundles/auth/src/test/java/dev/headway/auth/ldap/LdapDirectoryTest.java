package dev.headway.auth.ldap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.sdk.OperationType;
import com.unboundid.util.ssl.KeyStoreKeyManager;
import com.unboundid.util.ssl.SSLUtil;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LdapDirectoryTest {
  private static final String PEOPLE = "ou=people,dc=example";

  private static final String GROUPS = "ou=groups,dc=example";

  @TempDir static Path home;
  private static InMemoryDirectoryServer server;

  @BeforeAll
  static void start() throws Exception {
    for (String authority : List.of("ldap", "other")) {
      keytool("-genkeypair -keyalg EC -dname CN=authority -ext bc:c -alias " + authority);
      keytool("-exportcert -rfc -file %s.pem -alias %<s".formatted(authority));
    }
    keytool(
        "-genkeypair -keyalg EC -dname CN=server -ext san=dns:localhost -alias server -signer ldap");
    SSLUtil tls =
        new SSLUtil(
            new KeyStoreKeyManager(
                home.resolve("keys.p12").toFile(), "changeit".toCharArray(), "PKCS12", "server"),
            null);
    InetAddress loopback = InetAddress.getLoopbackAddress();
    InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig("dc=example");
    config.setSchema(null);
    config.addAdditionalBindCredentials("cn=reader", "reader's password");
    config.setAuthenticationRequiredOperationTypes(OperationType.SEARCH);
    config.setListenerConfigs(
        InMemoryListenerConfig.createLDAPConfig("plain", loopback, 0, tls.createSSLSocketFactory()),
        InMemoryListenerConfig.createLDAPSConfig(
            "ssl", loopback, 0, tls.createSSLServerSocketFactory(), null),
        InMemoryListenerConfig.createLDAPConfig("no tls", loopback, 0, null));
    server = new InMemoryDirectoryServer(config);
    server.add("dn: dc=example", "objectClass: top");
    server.add("dn: " + PEOPLE, "objectClass: top");
    server.add("dn: ou=groups,dc=example", "objectClass: top");
    server.add(
        "dn: uid=ann," + PEOPLE,
        "objectClass: top",
        "uid: ann",
        "userPassword: secret",
        "mail: ann@example.org",
        "gidNumber: 500",
        "memberOf: cn=ops," + GROUPS,
        "memberOf: cn=gone,ou=elsewhere,dc=example");
    server.add(
        "dn: uid=bob," + PEOPLE,
        "objectClass: top",
        "uid: bob",
        "userPassword: other",
        "memberOf: cn=ops,ou=selfservice,dc=example",
        "memberOf: cn=ops,ou=own," + GROUPS);
    for (String branch : List.of("ou=selfservice,dc=example", "ou=own," + GROUPS)) {
      server.add("dn: " + branch, "objectClass: top");
      server.add(
          "dn: cn=ops," + branch, "objectClass: top", "cn: ops", "member: uid=bob," + PEOPLE);
    }
    server.add("dn: cn=staff," + GROUPS, "objectClass: posixGroup", "gidNumber: 500");
    server.add(
        "dn: cn=All," + GROUPS,
        "objectClass: top",
        "uniqueMember: cn=ops," + GROUPS,
        "memberOf: cn=ops," + GROUPS);
    server.add(
        "dn: cn=ops,ou=groups,dc=example",
        "objectClass: top",
        "cn: ops",
        "member: uid=ann," + PEOPLE,
        "member: cn=All," + GROUPS,
        "memberOf: cn=All," + GROUPS);
    server.add("dn: cn=etl,ou=groups,dc=example", "objectClass: top", "cn: etl", "memberUid: ann");
    server.startListening();
  }

  private static void keytool(String arguments) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/keytool",
                "-keystore",
                "keys.p12",
                "-storepass",
                "changeit"));
    command.addAll(List.of(arguments.split(" ")));
    assertThat(new ProcessBuilder(command).directory(home.toFile()).start().waitFor()).isZero();
  }

  @AfterAll
  static void stop() {
    server.shutDown(true);
  }

  private static LdapDirectory directory(String listener, Map<String, String> more) {
    Map<String, String> keys =
        new HashMap<>(
            Map.of(
                "host",
                "127.0.0.1",
                "port",
                "" + server.getListenPort(listener),
                "userBase",
                PEOPLE,
                "bindAccount",
                "cn=reader",
                "bindPassword",
                "reader's password"));
    keys.putAll(more);
    return new LdapDirectory(
        new Settings(
            home,
            home,
            false,
            Clock.systemUTC(),
            keys.entrySet().stream()
                .collect(
                    Collectors.toMap(
                        key -> "user.manager.ldap." + key.getKey(), Map.Entry::getValue))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"groupSearchBase", "groupsSearchBase"})
  void findsAUserInTheDirectorysSpellingWithEveryKindOfGroup(String key) {
    assertThat(
            directory("plain", Map.of(key, "OU=Groups, dc=example", "adminGroups", "root, ALL"))
                .find("ANN"))
        .contains(
            new User(
                "ann",
                Set.of("ops", "etl", "staff", "All"),
                Set.of(Right.ADMIN),
                Set.of(),
                "ann@example.org"));
  }

  @Test
  void embeddedGroupsAreReadFromTheUserAndFromEachOther() {
    assertThat(
            directory("plain", Map.of("groupSearchBase", GROUPS, "embeddedGroups", "true"))
                .find("ann")
                .map(User::groups))
        .contains(Set.of("ops", "All"));
  }

  @ParameterizedTest
  @CsvSource({"false, 'ou=groups,dc=example'", "true, 'ou=groups,dc=example'", "false, dc=example"})
  void aGroupOfTheSameNameInAnotherBranchGivesNothing(String isEmbedded, String base) {
    assertThat(
            directory(
                    "plain",
                    Map.of(
                        "groupSearchBase",
                        base,
                        "embeddedGroups",
                        isEmbedded,
                        "adminGroups",
                        "ops"))
                .find("bob"))
        .contains(new User("bob", Set.of(), Set.of(), Set.of(), null));
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void aGroupAnywhereCanBeNamedByItsDn(String isEmbedded) {
    LdapDirectory directory =
        directory(
            "plain",
            Map.of(
                "embeddedGroups",
                isEmbedded,
                "adminGroups",
                "cn=none,dc=example; CN=Ops,ou=selfservice,dc=example"));
    assertThat(directory.find("bob").map(User::rights)).contains(Set.of(Right.ADMIN));
    assertThat(directory.find("ann").map(User::rights)).contains(Set.of());
  }

  @Test
  void onlyTheAllowedGroupsAreFound() {
    LdapDirectory directory =
        directory("plain", Map.of("groupSearchBase", GROUPS, "allowedGroups", "ETL"));
    assertThat(directory.find("ann")).isPresent();
    assertThat(directory.find("bob")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "adminGroups, ops, groupSearchBase",
    "allowedGroup, ops, allowedGroup is not a setting",
    "useSSL, true, useSSL is not a setting",
    "groupSearchBase, groups, no DN",
    "certificates, ldap.pem, useSsl"
  })
  void settingsThatWouldNotProtectAsTheySeemToAreRefused(String key, String value, String advice) {
    assertThatThrownBy(() -> directory("plain", Map.of(key, value)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(advice);
  }

  @ParameterizedTest
  @CsvSource({
    "ann, secret, true",
    "ann, other, false",
    "ann, '', false",
    "a*, secret, false",
    "ann)(uid=ann, secret, false",
    "nobody, secret, false"
  })
  void acceptsOnlyAUsersOwnPassword(String name, String password, boolean expected) {
    assertThat(directory("plain", Map.of()).accepts(name, password)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"ssl, useSsl", "plain, startTls"})
  void tlsNeedsACertificateThatATrustedAuthoritySignedForTheHost(String listener, String setting) {
    assertThat(
            directory(
                    listener,
                    Map.of(setting, "true", "host", "localhost", "certificates", "ldap.pem"))
                .accepts("ann", "secret"))
        .isTrue();
    for (Map<String, String> keys :
        List.of(
            Map.of(setting, "true", "host", "localhost"),
            Map.of(setting, "true", "host", "localhost", "certificates", "other.pem"),
            Map.of(setting, "true", "host", "127.0.0.1", "certificates", "ldap.pem"))) {
      assertThatThrownBy(() -> directory(listener, keys).accepts("ann", "secret"), "%s", keys)
          .hasMessageContaining("cannot ask the LDAP server");
    }
  }

  @Test
  void noPasswordGoesToAServerThatDeclinesTls() {
    assertThatThrownBy(
            () -> directory("no tls", Map.of("startTls", "true")).accepts("ann", "secret"))
        .hasMessageContaining("cannot ask the LDAP server");
  }

  @Test
  void aServerThatCannotBeAskedIsNotAWrongPassword() {
    assertThatThrownBy(
            () -> directory("plain", Map.of("bindPassword", "stale")).accepts("ann", "secret"))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refusal -> assertThat(refusal.kind()).isEqualTo(RefusedException.Kind.UNAVAILABLE));
  }
}
