package dev.headway.tasktracker.types;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The index entry for a jar that the worker has accepted and archived. The component names are the
 * JSON format of the index.
 *
 * @param hash the SHA-256 of the jar
 * @param name the bundle's symbolic name
 * @param file the jar's name in the home's folder, or null if it is no longer there
 * @param withdrawn whether it was removed while it was the active version. Only a job that pins
 *     this version can still use it
 * @param uninstalled whether its bundle was uninstalled from all workers. It is kept only while
 *     attempts use it
 * @param draining whether running attempts use it although new attempts do not
 */
record ArchivedBundle(
    String hash,
    String name,
    String version,
    List<String> types,
    @Nullable String file,
    boolean withdrawn,
    boolean uninstalled,
    boolean draining) {
  String fileName() {
    return name + "-" + version + "-" + hash.substring(0, 12) + ".jar";
  }

  ArchivedBundle asRemoved(boolean isWithdrawn) {
    return new ArchivedBundle(hash, name, version, types, null, isWithdrawn, false, draining);
  }

  ArchivedBundle asUninstalled() {
    return new ArchivedBundle(hash, name, version, types, null, true, true, draining);
  }

  ArchivedBundle withDraining(boolean isDraining) {
    return new ArchivedBundle(hash, name, version, types, file, withdrawn, uninstalled, isDraining);
  }
}
