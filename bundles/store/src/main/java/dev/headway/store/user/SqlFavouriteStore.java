package dev.headway.store.user;

import dev.headway.internal.history.FlowKey;
import dev.headway.internal.store.FavouriteStore;
import dev.headway.store.database.Database;
import java.util.Set;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Keeps the users' favourite flows in the database. */
@Component
public final class SqlFavouriteStore implements FavouriteStore {
  private final Database database;

  @Activate
  public SqlFavouriteStore(@Reference Database database) {
    this.database = database;
  }

  @Override
  public Set<FlowKey> of(String user) {
    return Set.copyOf(
        database.read(
            session ->
                session.list(
                    "SELECT project_id, flow FROM favourites WHERE user_name = ?",
                    row -> new FlowKey(row.getLong(1), row.getString(2)),
                    user)));
  }

  @Override
  public void set(String user, FlowKey flow, boolean isFavourite) {
    database.write(
        session ->
            session.update(
                isFavourite
                    ? "INSERT INTO favourites VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
                    : "DELETE FROM favourites WHERE user_name = ? AND project_id = ? AND flow = ?",
                user,
                flow.projectId(),
                flow.flow()));
  }
}
