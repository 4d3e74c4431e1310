package dev.headway.testing.store;

import dev.headway.internal.project.Secret;
import dev.headway.internal.store.SecretStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** Keeps secrets in memory, the same ones for every project. */
public final class MemorySecretStore implements SecretStore {
  private final Map<String, String> values = new ConcurrentSkipListMap<>();

  @Override
  public List<Secret> list(long projectId) {
    return values.keySet().stream().map(name -> new Secret(name, "ann", 0)).toList();
  }

  @Override
  public Map<String, String> values(long projectId) {
    return Map.copyOf(values);
  }

  @Override
  public void put(long projectId, Secret secret, String value) {
    values.put(secret.name(), value);
  }

  @Override
  public boolean delete(long projectId, String name) {
    return values.remove(name) != null;
  }
}
