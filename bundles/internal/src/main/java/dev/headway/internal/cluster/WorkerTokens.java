package dev.headway.internal.cluster;

import org.osgi.annotation.versioning.ProviderType;

/** What workers, and servers among themselves, present. */
@ProviderType
public interface WorkerTokens {
  String VARIABLE = "HEADWAY_WORKER_TOKEN";

  String own();

  /** This server's own, or that of another on the same database. */
  boolean accepts(String token);
}
