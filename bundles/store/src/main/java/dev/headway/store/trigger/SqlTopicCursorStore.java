package dev.headway.store.trigger;

import com.google.gson.Gson;
import com.google.gson.reflect.TypeToken;
import dev.headway.internal.store.TopicCursorStore;
import dev.headway.internal.trigger.TopicSubscriptions.Cursor;
import dev.headway.internal.trigger.TopicSubscriptions.Subscription;
import dev.headway.store.database.Database;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Keeps the cursors of Kafka topics in the database. An event holds nothing of its record but the
 * time.
 */
@Component
public final class SqlTopicCursorStore implements TopicCursorStore {
  private static final Gson GSON = new Gson();
  private static final TypeToken<Map<Integer, Long>> OFFSETS = new TypeToken<>() {};

  private final Database database;

  @Activate
  public SqlTopicCursorStore(@Reference Database database) {
    this.database = database;
  }

  @Override
  public Cursor open(Subscription subscription, long since, long now, long keepFrom) {
    return database.write(
        session -> {
          session.update("DELETE FROM events WHERE time < ?", keepFrom);
          session.update("DELETE FROM topic_cursors WHERE update_time < ?", keepFrom);
          return session
              .queryFirst(
                  "INSERT INTO topic_cursors VALUES (?, ?, ?, '{}', ?) ON CONFLICT (project_id, source) DO UPDATE SET update_time = excluded.update_time RETURNING read_time, offsets",
                  row -> new Cursor(row.getLong(1), GSON.fromJson(row.getString(2), OFFSETS)),
                  subscription.projectId(),
                  subscription.source(),
                  since,
                  now)
              .orElseThrow();
        });
  }

  @Override
  public void advance(
      Subscription subscription, Cursor cursor, List<Long> eventTimes, int maxEvents, long now) {
    long project = subscription.projectId();
    String source = subscription.source();
    database.write(
        session -> {
          for (long time :
              eventTimes.subList(Math.max(0, eventTimes.size() - maxEvents), eventTimes.size())) {
            session.defer(
                "INSERT INTO events (project_id, name, payload, time, source) VALUES (?, ?, '', ?, ?)",
                project,
                subscription.topic(),
                time,
                source);
          }
          if (!eventTimes.isEmpty()) {
            session.update(
                "DELETE FROM events WHERE project_id = ? AND name = ? AND source = ? AND id <= (SELECT id FROM events WHERE project_id = ? AND name = ? AND source = ? ORDER BY id DESC LIMIT 1 OFFSET ?)",
                project,
                subscription.topic(),
                source,
                project,
                subscription.topic(),
                source,
                maxEvents);
          }
          return session.update(
              "INSERT INTO topic_cursors VALUES (?, ?, ?, ?, ?) ON CONFLICT (project_id, source) DO UPDATE SET read_time = excluded.read_time, offsets = excluded.offsets, update_time = excluded.update_time",
              project,
              source,
              cursor.readTime(),
              GSON.toJson(cursor.offsets()),
              now);
        });
  }
}
