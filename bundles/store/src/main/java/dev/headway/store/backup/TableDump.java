package dev.headway.store.backup;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.headway.store.database.SqlSession;
import java.io.BufferedReader;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads a table as lines of JSON arrays: first the column names, then one line per row.
 * Binary values are in Base64.
 */
final class TableDump {
  private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

  private enum Kind {
    TEXT,
    NUMBER,
    FLAG,
    BYTES;

    static Kind of(String type) {
      return switch (type) {
        case "text" -> TEXT;
        case "bool", "boolean" -> FLAG;
        case "blob", "bytea" -> BYTES;
        default -> NUMBER;
      };
    }
  }

  private TableDump() {}

  static void write(SqlSession session, String table, Writer out) throws SQLException {
    Map<String, String> columns = session.columns(table);
    List<Kind> kinds = columns.values().stream().map(Kind::of).toList();
    writeLine(columns.keySet(), out);
    session.forEach(
        "SELECT * FROM " + table,
        row -> {
          List<@Nullable Object> values = new ArrayList<>();
          for (Kind kind : kinds) {
            values.add(value(row, values.size() + 1, kind));
          }
          writeLine(values, out);
        });
  }

  private static @Nullable Object value(ResultSet row, int column, Kind kind) throws SQLException {
    return row.getObject(column) == null
        ? null
        : switch (kind) {
          case TEXT -> row.getString(column);
          case NUMBER -> row.getLong(column);
          case FLAG -> row.getBoolean(column);
          case BYTES ->
              Base64.getEncoder()
                  .encodeToString(requireNonNullElse(row.getBytes(column), new byte[0]));
        };
  }

  static void writeLine(Collection<?> values, Writer out) {
    Uncheck.run(() -> out.write(GSON.toJson(values) + "\n"));
  }

  /**
   * Inserts the dumped rows. Columns that a later schema version added at the end of the table get
   * their default values.
   */
  static void read(SqlSession session, String table, BufferedReader in) throws SQLException {
    Map<String, String> columns = session.columns(table);
    Iterator<String> lines = in.lines().iterator();
    JsonArray header =
        lines.hasNext() ? JsonParser.parseString(lines.next()).getAsJsonArray() : new JsonArray();
    List<String> names = columns.keySet().stream().limit(header.size()).toList();
    if (header.isEmpty() || !header.equals(GSON.toJsonTree(names))) {
      throw new JsonParseException("its table " + table + " has other columns");
    }
    List<Kind> kinds = columns.values().stream().limit(names.size()).map(Kind::of).toList();
    String insert =
        "INSERT INTO "
            + table
            + " ("
            + String.join(", ", names)
            + ") VALUES ("
            + String.join(", ", Collections.nCopies(kinds.size(), "?"))
            + ")";
    while (lines.hasNext()) {
      JsonArray row = JsonParser.parseString(lines.next()).getAsJsonArray();
      session.update(
          insert,
          IntStream.range(0, kinds.size())
              .mapToObj(column -> value(row.get(column), kinds.get(column)))
              .toArray());
    }
  }

  private static @Nullable Object value(JsonElement value, Kind kind) {
    return value.isJsonNull()
        ? null
        : switch (kind) {
          case TEXT -> value.getAsString();
          case NUMBER -> value.getAsLong();
          case FLAG -> value.getAsBoolean();
          case BYTES -> Base64.getDecoder().decode(value.getAsString());
        };
  }
}
