package dev.headway.store.objects;

import dev.headway.internal.s3.ObjectPath;
import dev.headway.store.database.Database;
import dev.headway.store.database.SqlSession;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * The rows of {@code unused_objects}. Every object has a new name, so a late deletion by a server
 * that no longer leads, or by a copy of the site, can never hit an object that is in use.
 */
final class UnusedObjects {
  private static final int BATCH = 100;

  private UnusedObjects() {}

  /**
   * Returns a new name in a folder of the site's location. The object is deleted again unless
   * {@link #keep} is committed.
   */
  static ObjectPath reserve(Database database, String folder) {
    ObjectPath object =
        database.objects().location().orElseThrow().resolve(folder + "-" + UUID.randomUUID());
    database.write(
        session -> session.update("INSERT INTO unused_objects VALUES (?)", object.toString()));
    return object;
  }

  /** Returns false if the object may have been deleted meanwhile. */
  static boolean keep(SqlSession session, ObjectPath object) throws SQLException {
    return session.update("DELETE FROM unused_objects WHERE object = ?", object.toString()) == 1;
  }

  static ObjectPath pathOf(String url) {
    return ObjectPath.parse(url).orElseThrow();
  }

  /**
   * Deletes the objects. A bucket that fails, such as one that the site has left, does not hold up
   * the others.
   */
  static void deleteAll(Database database) throws IOException {
    Map<String, IOException> failures = new TreeMap<>();
    for (List<String> batch = after(database, "");
        !batch.isEmpty();
        batch = after(database, batch.get(batch.size() - 1))) {
      for (ObjectPath object : batch.stream().map(UnusedObjects::pathOf).toList()) {
        try {
          if (!failures.containsKey(object.bucket())) {
            database.confirmLeadership();
            database.objects().get().delete(object);
            database.write(session -> keep(session, object));
          }
        } catch (IOException e) {
          failures.put(object.bucket(), e);
        }
      }
    }
    if (!failures.isEmpty()) {
      throw failures.values().iterator().next();
    }
  }

  private static List<String> after(Database database, String last) {
    return database.read(
        session ->
            session.list(
                "SELECT object FROM unused_objects WHERE object > ? ORDER BY object LIMIT ?",
                row -> row.getString(1),
                last,
                BATCH));
  }
}
