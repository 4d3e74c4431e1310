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
 * Downloads the job-type bundles that an admin has installed for the whole cluster into the home's
 * {@code jobtypes} folder, where the deployer treats them like any other jar.
 */
final class ClusterBundleFetcher {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterBundleFetcher.class);
  private static final String SUFFIX = Deployer.CLUSTER_SUFFIX;
  private static final long RETRY_SECONDS = 10;

  private final Path folder;
  private final ProjectCache.Source source;
  private final Executor background;

  /** False for a local run, which uses the home but must not change it. */
  private final boolean ownsFolder;

  private volatile Map<String, String> wanted = Map.of();

  ClusterBundleFetcher(Settings settings, ProjectCache.Source source, Executor background)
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
   * Returns the SHA-1 of each bundle, by name. A bundle is included as soon as the JobTracker has
   * requested it, so that the action is not repeated during the download.
   */
  Map<String, String> wanted() {
    return wanted;
  }

  void setWanted(Map<String, String> bundles) {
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
          // The deployer ignores files whose names start with a dot.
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
