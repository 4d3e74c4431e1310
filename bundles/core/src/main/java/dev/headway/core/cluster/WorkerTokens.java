package dev.headway.core.cluster;

import org.osgi.annotation.versioning.ProviderType;

/** What workers, and servers among themselves, present. */
@ProviderType
public interface WorkerTokens {
  String VARIABLE = "HEADWAY_WORKER_TOKEN";

  /** The key under which the command line hands a worker its token. */
  String SETTING = "headway.worker.token";

  String own();

  /** This server's own, or that of another on the same database. */
  boolean accepts(String token);
}
