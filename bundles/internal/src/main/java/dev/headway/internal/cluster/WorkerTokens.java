package dev.headway.internal.cluster;

import org.osgi.annotation.versioning.ProviderType;

/** The tokens with which workers authenticate to a server, and servers to each other. */
@ProviderType
public interface WorkerTokens {
  String VARIABLE = "HEADWAY_WORKER_TOKEN";

  String own();

  /** Whether the token is this server's, or that of another server on the same database. */
  boolean accepts(String token);
}
