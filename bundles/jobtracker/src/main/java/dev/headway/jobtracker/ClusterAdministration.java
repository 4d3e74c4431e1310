package dev.headway.jobtracker;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.internal.cluster.ClusterProtocol;
import dev.headway.internal.cluster.RestoreHold;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.store.ArchiveStore;
import dev.headway.internal.store.PendingAuditEntry;
import dev.headway.internal.store.RunStore;
import dev.headway.jobtracker.state.TrackerState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.jar.JarFile;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Implements the cluster operations of admins: rules, the hold after a restore, load figures and
 * bundle installation.
 */
@Component(immediate = true)
public final class ClusterAdministration implements ClusterProtocol {
  private static final long MAX_BUNDLE_BYTES = 512 << 20;

  private final JobTracker tracker;
  private final ArchiveStore archives;
  private final RunStore runs;
  private final SnapshotCache snapshots;

  @Activate
  public ClusterAdministration(
      @Reference JobTracker tracker, @Reference ArchiveStore archives, @Reference RunStore runs) {
    this.runs = runs;
    this.tracker = tracker;
    this.archives = archives;
    this.snapshots = new SnapshotCache(tracker.loop());
  }

  @Override
  public ClusterRules rules() {
    return tracker.loop().call(TrackerState::rules);
  }

  @Override
  public void change(UnaryOperator<ClusterRules> change) {
    tracker.changeRules(change);
  }

  @Override
  public void setHold(Optional<RestoreHold> hold) {
    Runnable write = PendingAuditEntry.propagateTo(() -> runs.setHold(hold));
    // Write on the JobTracker's thread, so that a write with an unknown outcome makes the
    // JobTracker reload its state from the store.
    tracker
        .loop()
        .run(
            current -> {
              write.run();
              if (hold.isEmpty()) {
                current.endHold();
              }
            });
  }

  @Override
  public void removeWorker(String id) {
    tracker.loop().run(state -> state.removeWorker(id));
  }

  @Override
  public Snapshot snapshot() {
    return snapshots.get();
  }

  @Override
  public Load load() {
    return tracker.loop().call(TrackerState::load);
  }

  /**
   * Stores a bundle for all workers. Each worker finds out for itself whether the bundle works, as
   * it does for a jar that is dropped into its home.
   */
  @Override
  public void install(Path jar) {
    try (InputStream content = Files.newInputStream(jar)) {
      String name = bundleNameOf(jar);
      String sha1 = Hashes.of(jar, Hashes.SHA_1);
      archives.putJar(sha1, content);
      change(rules -> rules.withBundle(name, sha1));
    } catch (IOException e) {
      throw RefusedException.unavailable("Headway cannot store the bundle: " + e.getMessage(), e);
    }
  }

  @Override
  public String bundleNameOf(Path jar) {
    if (jar.toFile().length() > MAX_BUNDLE_BYTES) {
      throw RefusedException.invalid(
          "A bundle can be up to %s.".formatted(Settings.formatSize(MAX_BUNDLE_BYTES)));
    }
    try (JarFile bundle = new JarFile(jar.toFile())) {
      return Optional.ofNullable(bundle.getManifest())
          .map(manifest -> manifest.getMainAttributes().getValue("Bundle-SymbolicName"))
          .map(header -> header.split(";", 2)[0].strip())
          .filter(name -> name.matches("\\w[\\w.-]{0,199}"))
          .orElseThrow(
              () ->
                  RefusedException.invalid(
                      "The jar is not an OSGi bundle: it has no valid Bundle-SymbolicName."));
    } catch (IOException e) {
      throw RefusedException.invalid("The file is not a jar, or is damaged.");
    }
  }

  @Override
  public Optional<String> diskShortage() {
    return runs.diskShortage();
  }
}
