package dev.headway.store.upgrade;

import dev.headway.core.Settings;
import dev.headway.store.database.Database;
import java.io.IOException;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs {@link SecretEncryptionUpgrade} when this server becomes the leader, for a store that was
 * upgraded or restored.
 */
@Component(
    immediate = true,
    service = {})
public final class SecretEncryptionStarter {
  private static final Logger LOG = LoggerFactory.getLogger(SecretEncryptionStarter.class);

  private final Thread thread;

  @Activate
  public SecretEncryptionStarter(
      @Reference(target = Settings.TRACKER) Settings settings, @Reference Database database) {
    thread = new Thread(() -> upgrade(database), "secret-encryption");
    thread.setDaemon(true);
    if (database.isShared()) {
      // Run in the background, because a leader that takes long to start would lose its lease.
      thread.start();
    } else if (settings.durable()) {
      // Rewriting SQLite's file blocks every write, so it is done before requests arrive.
      upgrade(database);
    }
  }

  private static void upgrade(Database database) {
    try {
      new SecretEncryptionUpgrade(database).run();
    } catch (IOException | RuntimeException e) {
      LOG.warn(
          "Secrets that an earlier release stored may still be unencrypted. The next start tries again. {}",
          e.getMessage());
    }
  }

  @Deactivate
  public void stop() throws InterruptedException {
    thread.interrupt();
    thread.join(1000);
  }
}
