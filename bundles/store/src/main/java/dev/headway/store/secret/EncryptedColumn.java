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
 * The JSON columns that contain properties. Each value that would be masked in output is encrypted
 * individually. So a row without secrets is plain JSON, and the rest of a row stays readable if the
 * key is lost.
 */
public enum EncryptedColumn {
  OPTIONS("runs", "options", "project_id", "id", false),
  SCHEDULE("schedules", "schedule", "project_id", "id", false),
  BACKFILL("backfills", "backfill", "project_id", "id", false),
  OVERRIDE("overrides", "properties", "project_id", "version, node", true),
  OUTPUTS("jobs", "outputs", "run_id", "job", true),
  FACTS("attempts", "facts", "run_id", "job, task, attempt", false),
  DEFERRED("attempts", "deferred", "run_id", "job, task, attempt", false),
  CARRIED("plans", "carried", "run_id", "job, first_task", true);

  /** The names of the components of stored records that hold properties, or maps of properties. */
  private static final Set<String> PROPERTIES = Set.of("parameters", "nodeProperties", "outputs");

  public final String table;
  public final String column;

  /** The column that holds the id of the project or run to which an encrypted value is bound. */
  public final String owner;

  /** The columns that distinguish the rows of one owner. */
  public final String key;

  private final boolean isProperties;

  EncryptedColumn(String table, String column, String owner, String key, boolean isProperties) {
    this.table = table;
    this.column = column;
    this.owner = owner;
    this.key = key;
    this.isProperties = isProperties;
  }

  public @Nullable String encryptNullable(SqlSession session, long ownerId, @Nullable String json)
      throws SQLException {
    return json == null ? null : encrypt(session, ownerId, json);
  }

  public String encrypt(SqlSession session, long ownerId, String json) throws SQLException {
    return encrypt(session, ownerId, json, Masks.NONE);
  }

  /**
   * Encrypts the secret values in the JSON, including values that contain one of the known secrets.
   */
  public String encrypt(SqlSession session, long ownerId, String json, Masks known)
      throws SQLException {
    JsonElement tree = JsonParser.parseString(json);
    List<Map.Entry<String, JsonElement>> properties = propertiesOf(tree);
    Masks masks = masksOf(properties).and(known);
    boolean hasEncrypted = false;
    for (Map.Entry<String, JsonElement> property : properties) {
      String value = property.getValue().getAsString();
      if (!value.startsWith(Masks.ENCRYPTED_PREFIX)
          && (Masks.hidesWhole(property.getKey(), value) || !masks.apply(value).equals(value))) {
        property.setValue(new JsonPrimitive(encryptText(session.cipher(), ownerId, value)));
        hasEncrypted = true;
      }
    }
    if (!hasEncrypted) {
      return json;
    }
    KeyFingerprint.record(session);
    return tree.toString();
  }

  public @Nullable String decryptNullable(SqlSession session, long ownerId, @Nullable String json) {
    return json == null ? null : decrypt(session, ownerId, json);
  }

  public String decrypt(SqlSession session, long ownerId, String json) {
    if (!json.contains(Masks.ENCRYPTED_PREFIX)) {
      return json;
    }
    JsonElement tree = JsonParser.parseString(json);
    for (Map.Entry<String, JsonElement> property : propertiesOf(tree)) {
      property.setValue(
          new JsonPrimitive(
              decryptText(session.cipher(), ownerId, property.getValue().getAsString())));
    }
    return tree.toString();
  }

  /** Returns the masks for the secrets in a decrypted value of this column. */
  public Masks masksOf(String json) {
    return masksOf(propertiesOf(JsonParser.parseString(json)));
  }

  public String encryptText(SecretCipher cipher, long ownerId, String text) {
    return Masks.ENCRYPTED_PREFIX
        + Base64.getEncoder().encodeToString(cipher.encrypt(text, context(ownerId)));
  }

  /**
   * Decrypts a value, or returns it unchanged if it cannot be decrypted. A job that receives such a
   * value fails, and a row that is rewritten keeps it, so that it works again once the key is
   * restored.
   */
  public String decryptText(SecretCipher cipher, long ownerId, String text) {
    if (!text.startsWith(Masks.ENCRYPTED_PREFIX)) {
      return text;
    }
    try {
      byte[] encrypted =
          Base64.getDecoder().decode(text.substring(Masks.ENCRYPTED_PREFIX.length()));
      return cipher.decrypt(encrypted, context(ownerId)).orElse(text);
    } catch (IllegalArgumentException notBase64) {
      return text;
    }
  }

  /**
   * Returns the encryption context. It is the same for all of an owner's columns, because a
   * schedule's values are copied to its runs.
   */
  private String context(long ownerId) {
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
