package azkaban.utils;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A job's properties. The class has the name and the methods that jars built for Azkaban are
 * compiled against.
 */
public class Props {
  private final Map<String, String> own = new TreeMap<>();
  private final @Nullable Props parent;

  public Props() {
    this.parent = null;
  }

  /** Keys that are missing here are looked up in the parent. */
  public Props(@Nullable Props parent) {
    this.parent = parent;
  }

  public Props(@Nullable Props parent, Properties... sources) {
    this.parent = parent;
    for (Properties source : sources) {
      source.stringPropertyNames().forEach(key -> own.putIfAbsent(key, source.getProperty(key)));
    }
  }

  /** Creates properties from alternating keys and values. */
  public static Props of(String... keysAndValues) {
    if (keysAndValues.length % 2 != 0) {
      throw new IllegalArgumentException("The last key has no value.");
    }
    Props props = new Props();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      props.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return props;
  }

  public static Props clone(Props original) {
    Props copy = new Props();
    copy.putAll(original);
    return copy;
  }

  public @Nullable Props getParent() {
    return parent;
  }

  public @Nullable String get(Object key) {
    String value = own.get(String.valueOf(key));
    return value != null || parent == null ? value : parent.get(key);
  }

  public boolean containsKey(Object key) {
    return get(key) != null;
  }

  public String getString(String key) {
    String value = get(key);
    if (value == null) {
      throw new UndefinedPropertyException("The job has no property '" + key + "'.");
    }
    return value;
  }

  public @Nullable String getString(String key, @Nullable String fallback) {
    return containsKey(key) ? get(key) : fallback;
  }

  public int getInt(String key) {
    return Integer.parseInt(getString(key).trim());
  }

  public int getInt(String key, int fallback) {
    return containsKey(key) ? getInt(key) : fallback;
  }

  public long getLong(String key) {
    return Long.parseLong(getString(key).trim());
  }

  public long getLong(String key, long fallback) {
    return containsKey(key) ? getLong(key) : fallback;
  }

  public double getDouble(String key) {
    return Double.parseDouble(getString(key).trim());
  }

  public double getDouble(String key, double fallback) {
    return containsKey(key) ? getDouble(key) : fallback;
  }

  public boolean getBoolean(String key) {
    return Boolean.parseBoolean(getString(key).trim());
  }

  public boolean getBoolean(String key, boolean fallback) {
    return containsKey(key) ? getBoolean(key) : fallback;
  }

  /** Returns the value split at commas, or an empty list if the key is missing. */
  public List<String> getStringList(String key) {
    return getStringList(key, "\\s*,\\s*");
  }

  public List<String> getStringList(String key, String separator) {
    String value = get(key);
    return value == null || value.trim().isEmpty()
        ? Collections.emptyList()
        : Arrays.asList(value.trim().split(separator));
  }

  public List<String> getStringList(String key, List<String> fallback) {
    return containsKey(key) ? getStringList(key) : fallback;
  }

  /** Sets a property, and returns its previous value in this object, not in the parent. */
  public @Nullable String put(String key, String value) {
    return own.put(key, value);
  }

  public @Nullable String put(String key, Integer value) {
    return put(key, value.toString());
  }

  public @Nullable String put(String key, Long value) {
    return put(key, value.toString());
  }

  public @Nullable String put(String key, Double value) {
    return put(key, value.toString());
  }

  public void put(Properties properties) {
    properties.stringPropertyNames().forEach(key -> put(key, properties.getProperty(key)));
  }

  public void putAll(Map<? extends String, ? extends String> values) {
    own.putAll(values);
  }

  public void putAll(Props other) {
    putAll(other.getFlattened());
  }

  public @Nullable String removeLocal(Object key) {
    return own.remove(String.valueOf(key));
  }

  public Set<String> localKeySet() {
    return own.keySet();
  }

  public Set<String> getKeySet() {
    return new TreeSet<>(getFlattened().keySet());
  }

  public int size() {
    return getFlattened().size();
  }

  /** Returns a copy of all the properties, including the parent's. */
  public Map<String, String> getFlattened() {
    Map<String, String> all = parent == null ? new TreeMap<>() : parent.getFlattened();
    all.putAll(own);
    return all;
  }

  /**
   * Returns the properties whose keys start with the prefix. The keys of the result do not include
   * the prefix.
   */
  public Map<String, String> getMapByPrefix(String prefix) {
    Map<String, String> found = new TreeMap<>();
    getFlattened()
        .forEach(
            (key, value) -> {
              if (key.startsWith(prefix)) {
                found.put(key.substring(prefix.length()), value);
              }
            });
    return found;
  }

  public Properties toProperties() {
    Properties properties = new Properties();
    properties.putAll(getFlattened());
    return properties;
  }

  @Override
  public String toString() {
    return getFlattened().toString();
  }
}
