package dev.headway.jobtracker.catalog;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.internal.connection.ConnectionCatalog;
import dev.headway.internal.connection.ConnectionCheck;
import dev.headway.internal.connection.StoredConnection;
import dev.headway.internal.store.ConnectionStore;
import dev.headway.jobtracker.properties.ProjectStateCache;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Checks and stores connections, and makes the JobTracker use each change at once. */
@Component
public final class ConnectionCatalogService implements ConnectionCatalog {
  private static final int MAX_CONNECTIONS = 10_000;

  private final ConnectionStore store;
  private final ProjectStateCache projectState;
  private final Clock clock;

  @Activate
  public ConnectionCatalogService(
      @Reference(target = Settings.TRACKER) Settings settings,
      @Reference ConnectionStore store,
      @Reference ProjectStateCache projectState) {
    this.store = store;
    this.projectState = projectState;
    this.clock = settings.clock();
  }

  @Override
  public List<StoredConnection> list() {
    return store.list();
  }

  @Override
  public void put(ConnectionSettings settings, Set<Long> projectIds, String user) {
    ConnectionCheck.check(settings);
    if (list().stream().filter(other -> !other.name().equals(settings.name())).count()
        >= MAX_CONNECTIONS) {
      throw RefusedException.conflict(
          String.format(Locale.ROOT, "A server can have up to %,d connections.", MAX_CONNECTIONS));
    }
    try {
      store.put(settings, projectIds, user, clock.millis());
    } finally {
      // A write that fails may still have been committed.
      projectState.invalidateAll();
    }
  }

  @Override
  public void delete(String name) {
    try {
      if (!store.delete(name)) {
        throw ConnectionCatalog.noSuchConnection(name);
      }
    } finally {
      projectState.invalidateAll();
    }
  }
}
