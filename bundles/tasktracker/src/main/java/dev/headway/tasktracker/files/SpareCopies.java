package dev.headway.tasktracker.files;

import dev.headway.internal.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one unpacked copy of each project that has run lately, so that its next run starts with a
 * rename, however many files the project has. A copy goes to one run, and the next is then made in
 * the background, so no run sees what another has changed.
 */
public final class SpareCopies {
  private static final Logger LOG = LoggerFactory.getLogger(SpareCopies.class);

  /** Long enough for a daily schedule. */
  private static final Duration MAX_AGE = Duration.ofHours(26);

  private static final int MAX_COPIES = 1000;

  /** A copy, which is complete once its size is known. */
  private record Spare(String archiveHash, Path folder, CompletableFuture<Long> bytes, long time) {}

  private final Path root;
  private final ProjectUnpacker unpacker;
  private final long maxBytes;
  private final Executor background;

  /** The copies by project, with the oldest first. */
  private final Map<String, Spare> spares = new LinkedHashMap<>();

  private boolean isShortOfDisk;

  /**
   * Existing copies are deleted, because they were never synced.
   *
   * @param root a folder on the same file system as the runs' directories
   * @param maxBytes the limit on the copies' total size. With 0 none is made
   */
  public SpareCopies(Path root, ProjectUnpacker unpacker, long maxBytes, Executor background) {
    this.root = root;
    this.unpacker = unpacker;
    this.maxBytes = maxBytes;
    this.background = background;
    Folders.entries(root).forEach(old -> background.execute(() -> delete(old)));
  }

  /** Creates the target, which must not exist, as a copy of the project that nothing else uses. */
  void moveOrUnpack(String project, String archiveHash, Path target) throws IOException {
    Spare spare = take(project, archiveHash);
    // A copy that is still being made is finished sooner than a new one.
    if (spare == null
        || spare.bytes().join() < 0
        || !spare.folder().toFile().renameTo(target.toFile())) {
      Optional.ofNullable(spare).ifPresent(this::discard);
      unpacker.unpack(archiveHash, target);
    }
  }

  private synchronized @Nullable Spare take(String project, String archiveHash) {
    Spare spare = spares.get(project);
    return spare != null && spare.archiveHash().equals(archiveHash) ? spares.remove(project) : null;
  }

  /** Starts to make the copy for the project's next run, unless there is one. */
  synchronized void replenish(String project, String archiveHash) {
    Spare old = spares.get(project);
    if (maxBytes == 0 || isShortOfDisk || (old != null && old.archiveHash().equals(archiveHash))) {
      return;
    }
    if (old != null) {
      spares.remove(project);
      discard(old);
    }
    Path folder = root.resolve(UUID.randomUUID().toString());
    spares.put(
        project,
        new Spare(
            archiveHash,
            folder,
            CompletableFuture.supplyAsync(() -> unpack(archiveHash, folder), background),
            System.nanoTime()));
  }

  /**
   * Returns the copy's size, or -1 if it could not be made. The run that needs it then reports why.
   */
  private long unpack(String archiveHash, Path folder) {
    try {
      if (!Files.isDirectory(root)) {
        Files.createDirectories(root);
      }
      unpacker.unpack(archiveHash, folder);
      return PathUtils.sizeOfDirectory(folder);
    } catch (IOException | RuntimeException e) {
      delete(folder);
      return -1;
    }
  }

  /**
   * Deletes the oldest copies that are over the limits, or all of them if the disk is short of
   * space.
   */
  public synchronized void sweep(boolean isDiskShort) {
    isShortOfDisk = isDiskShort;
    long total = spares.values().stream().mapToLong(spare -> spare.bytes().getNow(0L)).sum();
    for (Iterator<Spare> oldest = spares.values().iterator(); oldest.hasNext(); ) {
      Spare spare = oldest.next();
      if (isShortOfDisk
          || total > maxBytes
          || spares.size() > MAX_COPIES
          || System.nanoTime() - spare.time() > MAX_AGE.toNanos()) {
        total -= spare.bytes().getNow(0L);
        oldest.remove();
        discard(spare);
      }
    }
  }

  private void discard(Spare spare) {
    var unused = spare.bytes().thenRunAsync(() -> delete(spare.folder()), background);
  }

  private static void delete(Path folder) {
    try {
      Folders.deleteRecursively(folder);
    } catch (IOException e) {
      LOG.warn("{} could not be deleted: {}", folder, e.toString());
    }
  }
}
