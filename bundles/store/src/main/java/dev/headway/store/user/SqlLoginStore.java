package dev.headway.store.user;

import dev.headway.internal.store.LoginStore;
import dev.headway.store.database.Database;
import java.util.Optional;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Keeps logins in the database, so that they outlast a restart and a failover. */
@Component(immediate = true)
public final class SqlLoginStore implements LoginStore {
  private final Database database;

  @Activate
  public SqlLoginStore(@Reference Database database) {
    this.database = database;
  }

  @Override
  public void add(String hash, Login login, long now) {
    database.writeAudited(
        session ->
            session.update("DELETE FROM logins WHERE lapse_time <= ?", now)
                + session.update(
                    "INSERT INTO logins VALUES (?, ?, ?, ?)",
                    hash,
                    login.user(),
                    login.isBrowserLogin(),
                    login.expiryTime()));
  }

  @Override
  public Optional<Login> find(String hash) {
    return database.read(
        session ->
            session.queryFirst(
                "SELECT user_name, is_of_browser, lapse_time FROM logins WHERE hash = ?",
                row -> new Login(row.getString(1), row.getBoolean(2), row.getLong(3)),
                hash));
  }

  @Override
  public void extend(String hash, long lapseTime) {
    database.write(
        session ->
            session.update("UPDATE logins SET lapse_time = ? WHERE hash = ?", lapseTime, hash));
  }

  @Override
  public void delete(String hash) {
    database.write(session -> session.update("DELETE FROM logins WHERE hash = ?", hash));
  }
}
