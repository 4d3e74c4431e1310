package dev.headway.internal.store;

import java.io.IOException;
import java.io.InputStream;
import org.osgi.annotation.versioning.ProviderType;

/** Zips and jars, addressed by the hash of their content. */
@ProviderType
public interface ArchiveStore {
  /** Opens a project's zip or a parcel by its SHA-256, or a jar by its SHA-1. */
  InputStream open(String hash) throws IOException;

  /** Stores the files of a plan for a limited time, and returns their hash. */
  String putParcel(InputStream zip, long time) throws IOException;

  boolean hasJar(String sha1);

  /**
   * Stores a job-type bundle, or a jar that thin archives leave out. Returns false, and stores
   * nothing, if the content has another SHA-1.
   */
  boolean putJar(String sha1, InputStream content) throws IOException;
}
