package dev.headway.internal.store;

import dev.headway.internal.project.Secret;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/** Projects' secrets, encrypted at rest. */
@ProviderType
public interface SecretStore {
  /** Lists a project's secrets, sorted by name. */
  List<Secret> list(long projectId);

  /** Returns the values by name. A secret that was encrypted with another key is omitted. */
  Map<String, String> values(long projectId);

  void put(long projectId, Secret secret, String value);

  /** Deletes a secret. Returns false if it did not exist. */
  boolean delete(long projectId, String name);
}
