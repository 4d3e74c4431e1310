package dev.headway.store.user;

import dev.headway.core.user.User;
import dev.headway.internal.store.UserStore;
import dev.headway.internal.user.ProviderUser;
import dev.headway.store.database.Database;
import dev.headway.store.database.SqlSession;
import dev.headway.store.json.StoredJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Keeps users and API tokens in the database. Passwords and tokens are stored only as hashes. */
@Component(immediate = true)
public final class SqlUserStore implements UserStore {
  private static final String ACCOUNTS = "SELECT profile, password_hash FROM users ";
  private static final String TOKENS =
      "SELECT id, user_name, name, create_time, expiry_time, uploads_to FROM tokens ";

  private final Database database;

  @Activate
  public SqlUserStore(@Reference Database database) {
    this.database = database;
  }

  @Override
  public Optional<Account> find(String name) {
    return database.read(
        session -> session.queryFirst(ACCOUNTS + "WHERE name = ?", SqlUserStore::account, name));
  }

  @Override
  public List<Account> list() {
    return database.read(
        session -> session.list(ACCOUNTS + "ORDER BY name", SqlUserStore::account));
  }

  @Override
  public void put(Account account) {
    database.writeAudited(session -> put(session, account));
  }

  @Override
  public void putWithNewPassword(Account account, boolean revokesTokens) {
    database.writeAudited(
        session ->
            put(session, account) + endLogins(session, account.user().name(), revokesTokens));
  }

  private static int put(SqlSession session, Account account) throws SQLException {
    return session.update(
        """
        INSERT INTO users VALUES (?, ?, ?) ON CONFLICT (name) DO UPDATE
        SET password_hash = excluded.password_hash, profile = excluded.profile""",
        account.user().name(),
        account.passwordHash(),
        StoredJson.write(account.user()));
  }

  @Override
  public void endLogins(String name, boolean revokesTokens) {
    database.write(session -> endLogins(session, name, revokesTokens));
  }

  private static int endLogins(SqlSession session, String name, boolean revokesTokens)
      throws SQLException {
    return session.update("DELETE FROM logins WHERE user_name = ?", name)
        + session.update(
            "DELETE FROM tokens WHERE user_name = ? AND (name = ? OR ?)",
            name,
            Token.LOGIN_TOKEN_NAME,
            revokesTokens);
  }

  @Override
  public boolean delete(String name) {
    return deleteFrom("users", name);
  }

  @Override
  public Optional<ProviderUser> findProviderUser(String name) {
    return providerUsers("name = ?", name).stream().findFirst();
  }

  @Override
  public Optional<ProviderUser> findProviderUser(String issuer, String subject) {
    return providerUsers("issuer = ? AND subject = ?", issuer, subject).stream().findFirst();
  }

  @Override
  public List<ProviderUser> providerUsers() {
    return providerUsers("TRUE");
  }

  private List<ProviderUser> providerUsers(String condition, Object... values) {
    return database.read(
        session ->
            session.list(
                "SELECT profile FROM provider_users WHERE " + condition,
                row -> StoredJson.read(row.getString(1), ProviderUser.class),
                values));
  }

  @Override
  public void put(ProviderUser user) {
    String profile = StoredJson.write(user);
    database.write(
        session ->
            session.update(
                        "UPDATE provider_users SET profile = ? WHERE name = ?",
                        profile,
                        user.name())
                    > 0
                ? 1
                : endLogins(session, user.name(), true)
                    + session.update(
                        "INSERT INTO provider_users VALUES (?, ?, ?, ?)",
                        user.name(),
                        user.issuer(),
                        user.subject(),
                        profile));
  }

  @Override
  public boolean deleteProviderUser(String name) {
    return deleteFrom("provider_users", name);
  }

  private boolean deleteFrom(String table, String name) {
    return database.updateAudited(
        session -> {
          int deleted = session.update("DELETE FROM " + table + " WHERE name = ?", name);
          if (deleted > 0) {
            endLogins(session, name, true);
            session.update("DELETE FROM favourites WHERE user_name = ?", name);
          }
          return deleted;
        });
  }

  @Override
  public void addToken(Token token, String hash) {
    database.writeAudited(
        session ->
            session.update(
                "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?)",
                token.id(),
                token.user(),
                token.name(),
                token.createTime(),
                token.expiryTime(),
                hash,
                token.uploadsTo()));
  }

  @Override
  public Optional<Token> findToken(String hash) {
    return database.read(
        session -> session.queryFirst(TOKENS + "WHERE hash = ?", SqlUserStore::token, hash));
  }

  @Override
  public List<Token> tokens(String user) {
    return database.read(
        session ->
            session.list(
                TOKENS + "WHERE user_name = ? ORDER BY create_time, id",
                SqlUserStore::token,
                user));
  }

  @Override
  public boolean deleteToken(String user, String id) {
    return database.updateAudited(
        session -> session.update("DELETE FROM tokens WHERE user_name = ? AND id = ?", user, id));
  }

  private static Account account(ResultSet row) throws SQLException {
    return new Account(StoredJson.read(row.getString(1), User.class), row.getString(2));
  }

  private static Token token(ResultSet row) throws SQLException {
    return new Token(
        row.getString(1),
        row.getString(2),
        row.getString(3),
        row.getLong(4),
        row.getLong(5),
        row.getLong(6));
  }
}
