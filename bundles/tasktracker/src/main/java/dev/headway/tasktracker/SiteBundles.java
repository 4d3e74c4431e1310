package dev.headway.tasktracker;

import dev.headway.core.Settings;
import dev.headway.internal.io.Hashes;
import dev.headway.tasktracker.files.ProjectCache;
import dev.headway.tasktracker.types.Deployer;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts the bundles that an admin has installed on all workers into the home's {@code jobtypes}
 * folder, where the deployer takes them like any other.
 */
final class SiteBundles {
  private static final Logger LOG = LoggerFactory.getLogger(SiteBundles.class);
  private static final String SUFFIX = Deployer.CLUSTER_SUFFIX;
  private static final long RETRY_SECONDS = 10;

  private final Path folder;
  private final ProjectCache.Source source;
  private final Executor background;

  /** False for a local run, which only borrows the home. */
  private final boolean ownsFolder;

  private volatile Map<String, String> wanted = Map.of();

  SiteBundles(Settings settings, ProjectCache.Source source, Executor background)
      throws IOException {
    this.folder = settings.home().resolve("jobtypes");
    this.source = source;
    this.background = background;
    this.ownsFolder = settings.durable();
    if (ownsFolder) {
      wanted = present();
    }
  }

  /**
   * SHA-1s, by name. They count from the order on, so that it is not repeated while they are
   * fetched.
   */
  Map<String, String> wanted() {
    return wanted;
  }

  void want(Map<String, String> bundles) {
    wanted = bundles;
    if (ownsFolder) {
      background.execute(this::fetch);
    }
  }

  private synchronized void fetch() {
    try {
      Map<String, String> target = wanted;
      Map<String, String> present = present();
      for (Map.Entry<String, String> bundle : target.entrySet()) {
        if (!bundle.getValue().equals(present.remove(bundle.getKey()))) {
          // The deployer passes over a name that starts with a dot.
          Path draft = Files.createDirectories(folder).resolve(".cluster.part");
          source.copy(bundle.getValue(), draft);
          Files.move(
              draft, folder.resolve(bundle.getKey() + SUFFIX), StandardCopyOption.ATOMIC_MOVE);
        }
      }
      for (String name : present.keySet()) {
        Files.deleteIfExists(folder.resolve(name + SUFFIX));
      }
    } catch (IOException e) {
      LOG.warn(
          "The cluster's job types could not be fetched, and will be tried again: {}",
          e.toString());
      CompletableFuture.delayedExecutor(RETRY_SECONDS, TimeUnit.SECONDS, background)
          .execute(this::fetch);
    }
  }

  private Map<String, String> present() throws IOException {
    Map<String, String> present = new HashMap<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> jars = Files.newDirectoryStream(folder, "*" + SUFFIX)) {
        for (Path jar : jars) {
          String file = String.valueOf(jar.getFileName());
          present.put(
              file.substring(0, file.length() - SUFFIX.length()), Hashes.of(jar, Hashes.SHA_1));
        }
      }
    }
    return present;
  }
}
