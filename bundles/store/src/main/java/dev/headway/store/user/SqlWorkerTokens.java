package dev.headway.store.user;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.internal.cluster.WorkerTokens;
import dev.headway.internal.io.Hashes;
import dev.headway.store.crypto.KeyFile;
import dev.headway.store.database.Database;
import dev.headway.store.database.PostgresErrors;
import dev.headway.store.postgres.PostgresDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import java.util.Set;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Checks the tokens that workers present. Servers that share a database accept each other's tokens,
 * so a worker's token stays valid after a failover.
 */
@Component(immediate = true)
public final class SqlWorkerTokens implements WorkerTokens {
  private static final long CACHE_MILLIS = 10_000;

  private final Database database;
  private final Clock clock;
  private final String own;
  private final String ownHash;
  private volatile CachedHashes cached = new CachedHashes(Set.of(), 0);

  private record CachedHashes(Set<String> hashes, long time) {}

  @Activate
  public SqlWorkerTokens(
      @Reference(target = Settings.HTTP) Settings settings, @Reference Database database)
      throws IOException {
    this.database = database;
    this.clock = settings.clock();
    String given = System.getenv().getOrDefault(VARIABLE, "").strip();
    Path file = settings.state().resolve("conf/worker.token");
    if (given.isEmpty() && !Files.exists(file)) {
      KeyFile.writeRandom(file, settings.durable());
    }
    this.own = given.isEmpty() ? Files.readString(file).strip() : given;
    if (!own.matches("\\p{Graph}+")) {
      throw RefusedException.invalid(
          "%s must be one word of ASCII.".formatted(given.isEmpty() ? file : VARIABLE));
    }
    this.ownHash = Hashes.of(own);
    if (database instanceof PostgresDatabase shared) {
      // A standby must register its token too, so this is the only write that is not fenced by the
      // lease. A token that is set in the environment revokes all others.
      Optional<Integer> added =
          shared
              .lease()
              .runOnLeaseConnection(
                  session ->
                      (given.isEmpty() ? 0 : session.update("DELETE FROM worker_tokens"))
                          + session.update(
                              "INSERT INTO worker_tokens VALUES (?) ON CONFLICT DO NOTHING",
                              ownHash));
      if (added.isEmpty()) {
        throw PostgresErrors.unreachable("Headway cannot write to its database.", null);
      }
    }
  }

  @Override
  public String own() {
    return own;
  }

  /** Compares hashes, so that the time taken reveals nothing about a token. */
  @Override
  public boolean accepts(String token) {
    String hash = Hashes.of(token);
    if (hash.equals(ownHash) || !database.isShared()) {
      return hash.equals(ownHash);
    }
    if (Math.abs(clock.millis() - cached.time()) > CACHE_MILLIS
        || !cached.hashes().contains(hash)) {
      cached =
          new CachedHashes(
              Set.copyOf(
                  database.read(
                      session ->
                          session.list("SELECT hash FROM worker_tokens", row -> row.getString(1)))),
              clock.millis());
    }
    return cached.hashes().contains(hash);
  }
}
