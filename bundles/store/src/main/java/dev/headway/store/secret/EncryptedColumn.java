package dev.headway.store.secret;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.headway.internal.secret.Masks;
import dev.headway.store.crypto.SecretCipher;
import dev.headway.store.database.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The columns of JSON that hold properties. Whatever value would be masked is encrypted, each by
 * itself. So a row with no secret is plain JSON, and one whose key is lost can still be read.
 */
public enum EncryptedColumn {
  OPTIONS("runs", "options", "project_id", "id", false),
  SCHEDULE("schedules", "schedule", "project_id", "id", false),
  BACKFILL("backfills", "backfill", "project_id", "id", false),
  OVERRIDE("overrides", "properties", "project_id", "version, node", true),
  OUTPUTS("jobs", "outputs", "run_id", "job", true),
  FACTS("attempts", "facts", "run_id", "job, task, attempt", false),
  CARRIED("plans", "carried", "run_id", "job, first_task", true);

  /** The components of stored records that are properties, or maps of properties. */
  private static final Set<String> PROPERTIES = Set.of("parameters", "nodeProperties", "outputs");

  public final String table;
  public final String column;

  /** The column with the project or the run that a value is bound to. */
  public final String owner;

  /** The columns that tell an owner's rows apart. */
  public final String key;

  private final boolean isProperties;

  EncryptedColumn(String table, String column, String owner, String key, boolean isProperties) {
    this.table = table;
    this.column = column;
    this.owner = owner;
    this.key = key;
    this.isProperties = isProperties;
  }

  public @Nullable String sealNullable(SqlSession session, long ownerId, @Nullable String json)
      throws SQLException {
    return json == null ? null : seal(session, ownerId, json);
  }

  public String seal(SqlSession session, long ownerId, String json) throws SQLException {
    return seal(session, ownerId, json, Masks.NONE);
  }

  /** Also seals the values that hold a secret which is known from elsewhere. */
  public String seal(SqlSession session, long ownerId, String json, Masks known)
      throws SQLException {
    JsonElement tree = JsonParser.parseString(json);
    List<Map.Entry<String, JsonElement>> properties = propertiesOf(tree);
    Masks masks = masksOf(properties).and(known);
    boolean hasSealed = false;
    for (Map.Entry<String, JsonElement> property : properties) {
      String value = property.getValue().getAsString();
      if (!value.startsWith(Masks.SEALED)
          && (Masks.hidesWhole(property.getKey(), value) || !masks.apply(value).equals(value))) {
        property.setValue(new JsonPrimitive(sealText(session.vault(), ownerId, value)));
        hasSealed = true;
      }
    }
    if (!hasSealed) {
      return json;
    }
    KeyFingerprint.record(session);
    return tree.toString();
  }

  public @Nullable String openNullable(SqlSession session, long ownerId, @Nullable String json) {
    return json == null ? null : open(session, ownerId, json);
  }

  public String open(SqlSession session, long ownerId, String json) {
    if (!json.contains(Masks.SEALED)) {
      return json;
    }
    JsonElement tree = JsonParser.parseString(json);
    for (Map.Entry<String, JsonElement> property : propertiesOf(tree)) {
      property.setValue(
          new JsonPrimitive(openText(session.vault(), ownerId, property.getValue().getAsString())));
    }
    return tree.toString();
  }

  /** For the secrets in a value of this column that has been opened. */
  public Masks masksOf(String json) {
    return masksOf(propertiesOf(JsonParser.parseString(json)));
  }

  public String sealText(SecretCipher vault, long ownerId, String text) {
    return Masks.SEALED + Base64.getEncoder().encodeToString(vault.seal(text, place(ownerId)));
  }

  /**
   * What cannot be opened stays as it is. A job that gets it fails, and a row that is written again
   * keeps it for when the key is back.
   */
  public String openText(SecretCipher vault, long ownerId, String text) {
    if (!text.startsWith(Masks.SEALED)) {
      return text;
    }
    try {
      byte[] sealed = Base64.getDecoder().decode(text.substring(Masks.SEALED.length()));
      return vault.open(sealed, place(ownerId)).orElse(text);
    } catch (IllegalArgumentException notBase64) {
      return text;
    }
  }

  /** The same for all of an owner's columns, since a schedule's values go on to its runs. */
  private String place(long ownerId) {
    return owner + "/" + ownerId;
  }

  private static Masks masksOf(List<Map.Entry<String, JsonElement>> properties) {
    List<String> values = new ArrayList<>();
    List<Masks.Pair> pairs = new ArrayList<>();
    for (Map.Entry<String, JsonElement> property : properties) {
      Masks own = Masks.of(Map.of(property.getKey(), property.getValue().getAsString()));
      values.addAll(own.values());
      pairs.addAll(own.besideKeys());
    }
    return values.isEmpty() && pairs.isEmpty() ? Masks.NONE : new Masks(values, pairs);
  }

  private List<Map.Entry<String, JsonElement>> propertiesOf(JsonElement tree) {
    List<Map.Entry<String, JsonElement>> found = new ArrayList<>();
    gather(tree, isProperties, found);
    return found;
  }

  private static void gather(
      JsonElement tree, boolean isProperties, List<Map.Entry<String, JsonElement>> found) {
    if (tree instanceof JsonObject members) {
      for (Map.Entry<String, JsonElement> member : members.entrySet()) {
        if (isProperties && member.getValue().isJsonPrimitive()) {
          found.add(member);
        } else {
          gather(member.getValue(), isProperties || PROPERTIES.contains(member.getKey()), found);
        }
      }
    } else if (tree.isJsonArray()) {
      tree.getAsJsonArray().forEach(item -> gather(item, isProperties, found));
    }
  }
}
