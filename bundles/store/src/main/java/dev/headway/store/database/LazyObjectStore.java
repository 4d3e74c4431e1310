package dev.headway.store.database;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.s3.ObjectPath;
import dev.headway.internal.s3.ObjectStore;
import dev.headway.internal.settings.StorageSettings;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The site's client of its object store. Its bundle is loaded only when an object is first read or
 * written.
 */
public final class LazyObjectStore implements AutoCloseable {
  private final Settings settings;
  private final ObjectStore.Factory factory;
  private @Nullable ObjectStore client;

  /** Refuses settings that are malformed. */
  public LazyObjectStore(Settings settings, ObjectStore.Factory factory) {
    this.settings = settings;
    this.factory = factory;
    if (settings.durable()) {
      var unusedLocation = location();
      var unusedAccess = access();
    }
  }

  /** Returns where new objects go, or empty if the site moves nothing. */
  public Optional<ObjectPath> location() {
    return StorageSettings.LOCATION
        .from(settings)
        .map(
            url ->
                ObjectPath.parse(url)
                    .filter(
                        path ->
                            path.key().matches("([\\w.=-]+/?)*+")
                                && !path.key().matches("(.*/)?\\.+(/.*)?"))
                    .orElseThrow(
                        () ->
                            RefusedException.invalid(
                                "The setting %s must be a URL such as s3://bucket/prefix, not '%s'. Give another store's address in %s."
                                    .formatted(
                                        StorageSettings.LOCATION, url, StorageSettings.ENDPOINT))));
  }

  private ObjectStore.Access access() {
    if (StorageSettings.ACCESS_KEY.isSetIn(settings)
        != StorageSettings.SECRET_KEY.isSetIn(settings)) {
      throw RefusedException.invalid(
          "Set both %s and %s, or neither."
              .formatted(StorageSettings.ACCESS_KEY, StorageSettings.SECRET_KEY));
    }
    return new ObjectStore.Access(
        StorageSettings.ENDPOINT
            .from(settings)
            .map(
                url ->
                    ObjectStore.Access.endpointOf(url)
                        .orElseThrow(
                            () ->
                                RefusedException.invalid(
                                    "The setting %s must be a URL such as https://minio:9000, not '%s'."
                                        .formatted(StorageSettings.ENDPOINT, url)))),
        StorageSettings.REGION.from(settings),
        StorageSettings.ACCESS_KEY.from(settings),
        StorageSettings.SECRET_KEY.from(settings).orElse(""));
  }

  public synchronized ObjectStore get() {
    if (client == null) {
      client = factory.open(access());
    }
    return client;
  }

  @Override
  public synchronized void close() {
    if (client != null) {
      client.close();
    }
  }
}
