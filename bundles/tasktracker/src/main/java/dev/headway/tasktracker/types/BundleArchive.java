package dev.headway.tasktracker.types;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import dev.headway.internal.io.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.osgi.framework.Version;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The worker's copies of the job-type jars that it has accepted, and the index that decides which
 * of them is used. It is not thread-safe.
 */
final class BundleArchive {
  private static final Logger LOG = LoggerFactory.getLogger(BundleArchive.class);

  /**
   * The number of versions of one bundle that are kept, in addition to those that are in use or in
   * the home's folder.
   */
  static final int MAX_VERSIONS = 20;

  private static final String INDEX_FILE = "ledger.json";
  private static final Gson GSON = new GsonBuilder().setPrettyPrinting().create();

  private final Path folder;

  /** The archived jars by hash, in order of arrival. */
  private final Map<String, ArchivedBundle> entries = new LinkedHashMap<>();

  private List<ArchivedBundle> saved;

  /**
   * Opens a worker's archive.
   *
   * @param inherited the archive of the home's server. A worker with a temporary folder starts with
   *     links to its jars
   */
  BundleArchive(Path folder, Path inherited) throws IOException {
    this.folder = folder;
    Path source = Files.isReadable(inherited.resolve(INDEX_FILE)) ? inherited : folder;
    saved = read(source.resolve(INDEX_FILE));
    for (ArchivedBundle entry : saved) {
      Path jar = source.resolve(entry.fileName());
      if (Files.exists(jar) && !Files.exists(path(entry))) {
        Files.createSymbolicLink(Files.createDirectories(folder).resolve(entry.fileName()), jar);
      }
      entries.put(entry.hash(), entry);
    }
  }

  private static List<ArchivedBundle> read(Path indexFile) throws IOException {
    try {
      return Files.exists(indexFile)
          ? List.of(
              requireNonNullElse(
                  GSON.fromJson(Files.readString(indexFile), ArchivedBundle[].class),
                  new ArchivedBundle[0]))
          : List.of();
    } catch (JsonParseException e) {
      LOG.warn(
          "{} is damaged, so only the job types in the home's jobtypes folder are known.",
          indexFile);
      return List.of();
    }
  }

  Path path(ArchivedBundle entry) {
    return folder.resolve(entry.fileName());
  }

  /**
   * Returns the real path of a jar. A worker with a temporary folder has only links to the jars of
   * the home's server.
   */
  Path origin(ArchivedBundle entry) throws IOException {
    return Files.isSymbolicLink(path(entry)) ? Files.readSymbolicLink(path(entry)) : path(entry);
  }

  /**
   * Returns the path to which a new jar is copied first, so that it cannot change while it is
   * checked.
   */
  Path staging() throws IOException {
    return Files.createDirectories(folder).resolve("arriving.part");
  }

  List<ArchivedBundle> all() {
    return List.copyOf(entries.values());
  }

  /**
   * Adds the staged jar as the newest. An earlier jar that had the same file name in the home's
   * folder is marked as replaced.
   */
  void accept(ArchivedBundle entry) throws IOException {
    DurableFiles.publish(staging(), path(entry), true);
    entries.replaceAll(
        (hash, other) ->
            Objects.equals(other.file(), entry.file()) ? other.asRemoved(false) : other);
    entries.remove(entry.hash());
    entries.put(entry.hash(), entry);
  }

  /**
   * Uninstalls each bundle whose cluster-wide jar is no longer in the home's folder, including all
   * its archived versions. A jar that the worker's operator has put in the folder is kept.
   *
   * @return whether there was any such bundle
   */
  boolean uninstallMissing(Set<String> files) {
    Set<String> bundles = new HashSet<>();
    for (ArchivedBundle entry : entries.values()) {
      if ((entry.name() + Deployer.CLUSTER_SUFFIX).equals(entry.file())
          && !files.contains(entry.file())) {
        bundles.add(entry.name());
      }
    }
    entries.replaceAll(
        (hash, entry) ->
            bundles.contains(entry.name())
                    && (entry.file() == null || !files.contains(entry.file()))
                ? entry.asUninstalled()
                : entry);
    return !bundles.isEmpty();
  }

  /**
   * Records which jars have been removed from the home's folder. Removing the active jar withdraws
   * it, together with any other jars of its bundle that are removed at the same time. Removing only
   * an older jar withdraws nothing, so it remains available for a rollback.
   *
   * @param refusedFiles the names whose latest file was refused. Removing such a file withdraws
   *     nothing
   */
  void recordRemovals(Set<String> files, Set<String> refusedFiles) {
    Predicate<ArchivedBundle> hasLeft =
        entry -> entry.file() != null && !files.contains(entry.file());
    for (List<ArchivedBundle> versions : byPreference().values()) {
      boolean withdraws = hasLeft.test(versions.get(0));
      if (withdraws && !refusedFiles.contains(versions.get(0).file())) {
        // Removing a jar may roll back to an earlier version, but must never activate a later
        // version that was overwritten.
        versions.stream()
            .filter(
                entry ->
                    entry.file() == null
                        && new Version(entry.version())
                                .compareTo(new Version(versions.get(0).version()))
                            > 0)
            .forEach(entry -> entries.put(entry.hash(), entry.asRemoved(true)));
      }
      versions.stream()
          .filter(hasLeft)
          .forEach(
              entry ->
                  entries.put(
                      entry.hash(),
                      entry.asRemoved(withdraws && !refusedFiles.contains(entry.file()))));
    }
  }

  /**
   * Returns the jars that new attempts may use, by bundle name and in order of preference. Jars in
   * the home's folder come before those that were replaced. Within each group the highest version
   * comes first, and then the latest to arrive.
   */
  Map<String, List<ArchivedBundle>> byPreference() {
    List<ArchivedBundle> usable = new ArrayList<>(entries.values());
    usable.removeIf(ArchivedBundle::withdrawn);
    Collections.reverse(usable);
    usable.sort(
        Comparator.comparing((ArchivedBundle entry) -> entry.file() == null)
            .thenComparing(entry -> new Version(entry.version()), Comparator.reverseOrder()));
    return usable.stream().collect(Collectors.groupingBy(ArchivedBundle::name));
  }

  void markDraining(Set<String> hashes) {
    entries.replaceAll((hash, entry) -> entry.withDraining(hashes.contains(hash)));
  }

  /**
   * Removes the entries whose files were deleted externally. Deletes the uninstalled jars and the
   * oldest jars beyond the limit, unless they are in use.
   */
  void prune(Set<String> inUse) throws IOException {
    entries
        .values()
        .removeIf(
            entry ->
                !Files.exists(path(entry))
                    && !(entry.file() != null && inUse.contains(entry.hash())));
    Map<String, Integer> newer = new HashMap<>();
    List<ArchivedBundle> all = all();
    for (int i = all.size() - 1; i >= 0; i--) {
      ArchivedBundle entry = all.get(i);
      if (entry.file() == null
          && !inUse.contains(entry.hash())
          && (entry.uninstalled() || newer.merge(entry.name(), 1, Integer::sum) > MAX_VERSIONS)) {
        entries.remove(entry.hash());
        Files.deleteIfExists(path(entry));
      }
    }
  }

  void save() throws IOException {
    List<ArchivedBundle> all = all();
    if (!all.equals(saved)) {
      Path part = Files.createDirectories(folder).resolve(INDEX_FILE + ".part");
      Files.writeString(
          part,
          GSON.toJson(all),
          StandardOpenOption.CREATE,
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.SYNC);
      Files.move(part, folder.resolve(INDEX_FILE), StandardCopyOption.ATOMIC_MOVE);
      saved = all;
    }
  }
}
