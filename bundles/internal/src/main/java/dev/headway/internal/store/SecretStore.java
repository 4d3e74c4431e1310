package dev.headway.internal.store;

import dev.headway.internal.project.Secret;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/** Projects' secrets, encrypted at rest. */
@ProviderType
public interface SecretStore {
  /** By name. */
  List<Secret> list(long projectId);

  /** By name. One that was encrypted with another key is left out. */
  Map<String, String> values(long projectId);

  void put(long projectId, Secret secret, String value);

  /** False if there was none. */
  boolean delete(long projectId, String name);
}
