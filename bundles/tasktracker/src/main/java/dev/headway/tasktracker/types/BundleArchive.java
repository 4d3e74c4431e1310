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
  static final int MOST_VERSIONS = 20;

  private static final String LEDGER = "ledger.json";
  private static final Gson GSON = new GsonBuilder().setPrettyPrinting().create();

  private final Path folder;

  /** The archived jars by hash, in order of arrival. */
  private final Map<String, Copy> copies = new LinkedHashMap<>();

  private List<Copy> saved;

  /**
   * Opens a worker's archive.
   *
   * @param inherited the archive of the home's server. A worker with a temporary folder starts with
   *     links to its jars
   */
  BundleArchive(Path folder, Path inherited) throws IOException {
    this.folder = folder;
    Path source = Files.isReadable(inherited.resolve(LEDGER)) ? inherited : folder;
    saved = read(source.resolve(LEDGER));
    for (Copy copy : saved) {
      Path jar = source.resolve(copy.fileName());
      if (Files.exists(jar) && !Files.exists(path(copy))) {
        Files.createSymbolicLink(Files.createDirectories(folder).resolve(copy.fileName()), jar);
      }
      copies.put(copy.hash(), copy);
    }
  }

  private static List<Copy> read(Path ledger) throws IOException {
    try {
      return Files.exists(ledger)
          ? List.of(
              requireNonNullElse(
                  GSON.fromJson(Files.readString(ledger), Copy[].class), new Copy[0]))
          : List.of();
    } catch (JsonParseException e) {
      LOG.warn(
          "{} is damaged, so only the job types in the home's jobtypes folder are known.", ledger);
      return List.of();
    }
  }

  Path path(Copy copy) {
    return folder.resolve(copy.fileName());
  }

  /**
   * Returns the real path of a jar. A worker with a temporary folder has only links to the jars of
   * the home's server.
   */
  Path origin(Copy copy) throws IOException {
    return Files.isSymbolicLink(path(copy)) ? Files.readSymbolicLink(path(copy)) : path(copy);
  }

  /**
   * Returns the path to which a new jar is copied first, so that it cannot change while it is
   * checked.
   */
  Path staging() throws IOException {
    return Files.createDirectories(folder).resolve("arriving.part");
  }

  List<Copy> all() {
    return List.copyOf(copies.values());
  }

  /**
   * Adds the staged jar as the newest. An earlier jar that had the same file name in the home's
   * folder is marked as replaced.
   */
  void accept(Copy copy) throws IOException {
    DurableFiles.publish(staging(), path(copy), true);
    copies.replaceAll(
        (hash, other) -> Objects.equals(other.file(), copy.file()) ? other.gone(false) : other);
    copies.remove(copy.hash());
    copies.put(copy.hash(), copy);
  }

  /**
   * Uninstalls each bundle whose cluster-wide jar is no longer in the home's folder, including all
   * its archived versions. A jar that the worker's operator has put in the folder is kept.
   *
   * @return whether there was any such bundle
   */
  boolean uninstallMissing(Set<String> files) {
    Set<String> bundles = new HashSet<>();
    for (Copy copy : copies.values()) {
      if ((copy.name() + Deployer.CLUSTER_SUFFIX).equals(copy.file())
          && !files.contains(copy.file())) {
        bundles.add(copy.name());
      }
    }
    copies.replaceAll(
        (hash, copy) ->
            bundles.contains(copy.name()) && (copy.file() == null || !files.contains(copy.file()))
                ? copy.asUninstalled()
                : copy);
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
  void keepOnly(Set<String> files, Set<String> spoilt) {
    Predicate<Copy> hasLeft = copy -> copy.file() != null && !files.contains(copy.file());
    for (List<Copy> versions : byPreference().values()) {
      boolean withdraws = hasLeft.test(versions.get(0));
      if (withdraws && !spoilt.contains(versions.get(0).file())) {
        // Removing a jar may roll back to an earlier version, but must never activate a later
        // version that was overwritten.
        versions.stream()
            .filter(
                copy ->
                    copy.file() == null
                        && new Version(copy.version())
                                .compareTo(new Version(versions.get(0).version()))
                            > 0)
            .forEach(copy -> copies.put(copy.hash(), copy.gone(true)));
      }
      versions.stream()
          .filter(hasLeft)
          .forEach(
              copy ->
                  copies.put(copy.hash(), copy.gone(withdraws && !spoilt.contains(copy.file()))));
    }
  }

  /**
   * Returns the jars that new attempts may use, by bundle name and in order of preference. Jars in
   * the home's folder come before those that were replaced. Within each group the highest version
   * comes first, and then the latest to arrive.
   */
  Map<String, List<Copy>> byPreference() {
    List<Copy> usable = new ArrayList<>(copies.values());
    usable.removeIf(Copy::withdrawn);
    Collections.reverse(usable);
    usable.sort(
        Comparator.comparing((Copy copy) -> copy.file() == null)
            .thenComparing(copy -> new Version(copy.version()), Comparator.reverseOrder()));
    return usable.stream().collect(Collectors.groupingBy(Copy::name));
  }

  void markDraining(Set<String> hashes) {
    copies.replaceAll((hash, copy) -> copy.withDraining(hashes.contains(hash)));
  }

  /**
   * Removes the entries whose files were deleted externally. Deletes the uninstalled jars and the
   * oldest jars beyond the limit, unless they are in use.
   */
  void prune(Set<String> inUse) throws IOException {
    copies
        .values()
        .removeIf(
            copy ->
                !Files.exists(path(copy)) && !(copy.file() != null && inUse.contains(copy.hash())));
    Map<String, Integer> newer = new HashMap<>();
    List<Copy> all = all();
    for (int i = all.size() - 1; i >= 0; i--) {
      Copy copy = all.get(i);
      if (copy.file() == null
          && !inUse.contains(copy.hash())
          && (copy.uninstalled() || newer.merge(copy.name(), 1, Integer::sum) > MOST_VERSIONS)) {
        copies.remove(copy.hash());
        Files.deleteIfExists(path(copy));
      }
    }
  }

  void save() throws IOException {
    List<Copy> all = all();
    if (!all.equals(saved)) {
      Path part = Files.createDirectories(folder).resolve(LEDGER + ".part");
      Files.writeString(
          part,
          GSON.toJson(all),
          StandardOpenOption.CREATE,
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.SYNC);
      Files.move(part, folder.resolve(LEDGER), StandardCopyOption.ATOMIC_MOVE);
      saved = all;
    }
  }
}
