package dev.headway.store.database;

import dev.headway.core.RefusedException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Explains, based on the SQLState, why a PostgreSQL database could not be opened. */
public final class PostgresErrors {
  public static final String READ_ONLY = "25006";
  private static final String NO_PRIVILEGE = "42501";

  /**
   * The states of transient errors: no connection, a broken connection, too many connections, and a
   * server that is stopping, starting or read-only.
   */
  private static final Set<String> TRANSIENT_STATES =
      Set.of("08001", "08003", "08006", "53300", "57P01", "57P02", "57P03", READ_ONLY);

  private PostgresErrors() {}

  /**
   * Returns a refusal if the database is unreachable or the user lacks a privilege, and otherwise
   * empty.
   */
  public static Optional<RefusedException> explain(String name, Throwable fault) {
    return causes(fault)
        .filter(SQLException.class::isInstance)
        .map(SQLException.class::cast)
        .flatMap(cause -> explain(name, cause, String.valueOf(cause.getSQLState())).stream())
        .reduce((outer, inner) -> inner);
  }

  private static Optional<RefusedException> explain(String name, SQLException fault, String state) {
    String detail = Database.describe(fault);
    if (state.equals(NO_PRIVILEGE)) {
      return Optional.of(noPrivilege(name, detail.replaceFirst("^(ERROR|FATAL): ", ""), fault));
    }
    return TRANSIENT_STATES.contains(state)
            && causes(fault).noneMatch(SSLHandshakeException.class::isInstance)
        ? Optional.of(unreachable("Headway cannot reach %s: %s".formatted(name, detail), fault))
        : Optional.empty();
  }

  public static RefusedException noPrivilege(
      String name, String detail, @Nullable Throwable cause) {
    return RefusedException.unavailable(
        "The database user lacks a privilege in %s: %s. It must be able to create Headway's tables, and own them. Make it the database's owner, or have the owner run: GRANT USAGE, CREATE ON SCHEMA public TO <user>"
            .formatted(name, detail),
        cause);
  }

  /**
   * Builds the refusal for an unreachable database. A starting server recognises it by the type of
   * its cause, and waits instead of failing.
   */
  public static RefusedException unreachable(String message, @Nullable Throwable cause) {
    return RefusedException.unavailable(message, new SQLTransientConnectionException(cause));
  }

  private static Stream<Throwable> causes(Throwable fault) {
    return Stream.iterate(fault, cause -> cause != null, Throwable::getCause);
  }
}
