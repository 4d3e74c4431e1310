package dev.headway.tasktracker.types;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The worker's own copy of a jar that it has accepted. The names of the components are the format
 * of the ledger.
 *
 * @param hash the SHA-256 of the jar
 * @param name the bundle's symbolic name
 * @param file its name in the home's folder; null once it is no longer there
 * @param withdrawn it was removed while it was the one in use, so only a job that pins it gets it
 * @param uninstalled its bundle was taken off all workers, so it is kept only while attempts use it
 * @param draining attempts run on it although new ones do not get it
 */
record Copy(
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

  Copy gone(boolean isWithdrawn) {
    return new Copy(hash, name, version, types, null, isWithdrawn, false, draining);
  }

  Copy asUninstalled() {
    return new Copy(hash, name, version, types, null, true, true, draining);
  }

  Copy withDraining(boolean isDraining) {
    return new Copy(hash, name, version, types, file, withdrawn, uninstalled, isDraining);
  }
}
