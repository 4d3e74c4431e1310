package dev.headway.core.jobtype;

/** A service that a job gets a delegation token for only if its type asks for one. */
public enum TokenService {
  /** The HiveServer2 in the site's setting {@code hive.url}. */
  HIVE_SERVER,
  /** The metastore of the site's Hive installation. */
  HIVE_METASTORE
}
