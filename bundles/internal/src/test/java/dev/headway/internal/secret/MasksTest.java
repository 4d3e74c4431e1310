package dev.headway.internal.secret;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MasksTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "key_X",
        "db.password",
        "env.AWS_SECRET_KEY",
        "apiToken",
        "api_key",
        "openaiApiKey",
        "fs.s3a.access.key",
        "fs.azure.account.key.x.net",
        "env.MYSQL_PWD",
        "db_pass",
        "db_pw",
        "dbPass",
        "passwd",
        "gcp.credentials"
      })
  void theValueOfASecretKeyIsMaskedWhereverItAppears(String key) {
    assertThat(Masks.of(Map.of(key, "hunter22")).apply("hunter22 and xhunter22x"))
        .isEqualTo("******** and x********x");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "user",
        "key_x",
        "key_X.note",
        "partition_key",
        "account_key",
        "bypass",
        "env.PWD",
        "api_keyspace"
      })
  void theValueOfAnyOtherKeyIsShown(String key) {
    assertThat(Masks.of(Map.of(key, "hunter22")).apply("hunter22")).isEqualTo("hunter22");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "true", "1234567"})
  void aValueOfFewerThanEightCharactersIsShown(String value) {
    assertThat(Masks.of(Map.of("password", value)).apply("is " + value)).isEqualTo("is " + value);
  }

  @Test
  void eachLineOfASecretIsMaskedOnItsOwn() {
    Masks masks = Masks.of(Map.of("secret", "first-line\r\n  second-line \n"));

    assertThat(masks.apply("second-line, first-line")).isEqualTo("********, ********");
  }

  @Test
  void aSecretThatHoldsAnotherIsMaskedWhole() {
    Masks masks = Masks.of(Map.of("password", "hunter22", "token", "bob:hunter22@db"));

    assertThat(masks.apply("bob:hunter22@db hunter22")).isEqualTo("******** ********");
  }

  @Test
  void aSecretIsTextAndNotAPattern() {
    assertThat(Masks.of(Map.of("password", "a.*b$1\\(")).apply("a.*b$1\\( axxb"))
        .isEqualTo("******** axxb");
  }

  @Test
  void aValueIsAlsoHiddenAsAPropertiesFileWritesIt() throws IOException {
    Properties properties = new Properties();
    properties.put("a", "x:y=z!é#\\");
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    properties.store(file, null);
    assertThat(Masks.NONE.and(List.of("x:y=z!é#\\")).apply(file.toString(UTF_8)))
        .contains("a=********");
  }

  @Test
  void aShortValueIsHiddenBesideItsKeyInOtherPropertiesToo() {
    assertThat(
            Masks.of(Map.of("password", "abc12")).apply(Map.of("command", "login password=abc12")))
        .containsEntry("command", "login password=********");
  }

  @ParameterizedTest
  @CsvSource({
    "db_password, hunter2, ********",
    "db_password, hive, hive",
    "token.lifetime, 30min, 30min"
  })
  void aShortCredentialIsMaskedEverywhereUnlessItCouldBeAnyWord(
      String key, String value, String shown) {
    assertThat(Masks.of(Map.of(key, value)).apply("-W " + value)).isEqualTo("-W " + shown);
  }

  @ParameterizedTest
  @CsvSource({
    "postgres://ann:hunter22@db:5432/x, postgres://ann:********@db:5432/x",
    "redis://:hunter22@db, redis://:********@db",
    "mysql://ann:word@db/word, mysql://ann:********@db/word",
    "jdbc:mysql://db/x?user=ann&password=a:b@c&ssl=1, jdbc:mysql://db/x?user=ann&password=********&ssl=1",
    "host=db password=hunter22 port=1, host=db password=******** port=1",
    "host=db password='hunter 22', host=db password='********'",
    "Server=db;Pwd=hunter22;, Server=db;Pwd=********;",
    "PGPASSWORD=hunter22 psql, PGPASSWORD=******** psql",
    "PWD=/data/sales mysql --password=$(cat /data/sales), PWD=/data/sales mysql --password=$(cat /data/sales)",
    "http://db:8080/ann@x, http://db:8080/ann@x",
    "postgres://ann:${pw}@db, postgres://ann:${pw}@db"
  })
  void aPasswordInAUrlOrAConnectionStringIsMaskedWhateverTheKey(String url, String shown) {
    assertThat(Masks.NONE.apply(Map.of("url", url))).containsEntry("url", shown);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PlainLoginModule required username=\"ann\" password=\"%s\";",
        "--config \"password=\\\"%s\\\"\"",
        "PGPASSWORD=\"%s\" psql",
        "MYSQL_PWD=%s mysql",
        "Server=db; Uid=ann; Pwd=%s;",
        "Pwd=%s;Server=db",
        "host=db password = %s",
        "host=db password = '%s'"
      })
  void aPasswordInOtherClientSyntaxIsMasked(String form) {
    Masks masks = Masks.of(Map.of("options", form.formatted("s3cr3t-value")));

    assertThat(masks.apply(form.formatted("s3cr3t-value"))).isEqualTo(form.formatted("********"));
    assertThat(masks.apply("refused s3cr3t-value")).isEqualTo("refused ********");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PWD=/data/sales make",
        "OLDPWD=somewhere",
        "pwd=\"$(pwd)\"",
        "PGPASSWORD=\"$SECRET\" psql",
        "--password= --verbose"
      })
  void textThatOnlyResemblesAPasswordIsNotMasked(String command) {
    assertThat(Masks.of(Map.of("command", command))).isEqualTo(Masks.NONE);
  }

  @ParameterizedTest
  @CsvSource({"db_pw, true", "secret_key, true", "secretKey, true", "secret_name, false"})
  void aPasswordValueIsNotSubstituted(String key, boolean isVerbatim) {
    assertThat(SecretKeys.isVerbatim(key, "a${y}$(b")).isEqualTo(isVerbatim);
  }

  @Test
  void aShortPasswordThatIsPassedOnStaysHidden() {
    Masks masks = Masks.of(Map.of("db_password", "4711", "max_tokens", "5", "use.token", "true"));
    Map<String, String> outputs = masks.tag(Map.of("pin", "4711", "rows", "5", "ok", "true"), 0);

    assertThat(Masks.NONE.apply(outputs))
        .containsAllEntriesOf(Map.of("pin", "********", "rows", "5", "ok", "true"));
  }
}
