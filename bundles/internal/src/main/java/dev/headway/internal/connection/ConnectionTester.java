package dev.headway.internal.connection;

import dev.headway.core.jobtype.ConnectionSettings;
import org.osgi.annotation.versioning.ProviderType;

/** Tests a connection from the server's machine, in a separate process. */
@ProviderType
public interface ConnectionTester {
  /** The outcome of a test, with a sentence that holds no secret. */
  record Result(boolean works, String message) {}

  Result test(ConnectionSettings connection);
}
