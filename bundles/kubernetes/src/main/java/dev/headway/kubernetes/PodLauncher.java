package dev.headway.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headway.core.worker.Confinement;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.container.ContainerKeys;
import dev.headway.internal.io.Folders;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.internal.thread.ResilientLoop;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptId;
import dev.headway.tasktracker.launch.AttemptConstraints;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.ConfinementScope;
import dev.headway.tasktracker.launch.FileView;
import dev.headway.tasktracker.launch.RemoteLauncher;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each attempt as a Pod. */
final class PodLauncher implements RemoteLauncher {
  private static final Logger LOG = LoggerFactory.getLogger(PodLauncher.class);
  private static final Duration ORPHAN_INTERVAL = Duration.ofSeconds(5);

  /**
   * The other stock types need the tables in the worker's home, its Hadoop installation or its
   * other tasks.
   */
  private static final Set<String> JAVA_TYPES = Set.of("sql", "http", "java", "javaprocess");

  private final Worker worker;
  private final PodCluster cluster;
  private final Path folder;
  private final long logLimit;
  private final Set<AttemptFiles> toAdopt = new HashSet<>();

  /** The attempt's log, its scanner and its follower must share one instance. */
  private final Cache<AttemptId, PodOutput> outputs = Caffeine.newBuilder().weakValues().build();

  private final Thread orphanRemover = new Thread(this::removeOrphans, "orphan pods");

  PodLauncher(Worker worker, PodCluster cluster) throws IOException {
    this.worker = worker;
    this.cluster = cluster;
    this.folder = Files.createDirectories(worker.folder().resolve(FOLDER));
    this.logLimit = WorkerSettings.LOG_LIMIT.from(worker.settings());
    Map<Boolean, List<AttemptFiles>> found =
        AttemptFiles.in(folder, folder).stream()
            .collect(Collectors.partitioningBy(AttemptFiles::isClaimedOrStopped));
    toAdopt.addAll(requireNonNull(found.get(true)));
    // These have not run, and are prepared anew if they are launched again.
    AttemptFiles.deleteAll(requireNonNull(found.get(false)), Folders::deleteRecursively);
    orphanRemover.setDaemon(true);
  }

  @Override
  public boolean canRun(String type) {
    return ContainerKeys.TYPES.contains(type) || JAVA_TYPES.contains(type);
  }

  @Override
  public boolean sharesRunDirectories() {
    return cluster.site().claim().isPresent();
  }

  @Override
  public void listenAt(URI url) {
    cluster.workerUrl().complete(url);
  }

  @Override
  public SeekableByteChannel openFiles(AttemptId attempt, String token) throws IOException {
    StoredAttempt stored =
        StoredAttempt.read(filesOf(attempt))
            .filter(
                found ->
                    MessageDigest.isEqual(
                        requireNonNull(found.secret().get(PodSecret.TOKEN)).getBytes(UTF_8),
                        token.getBytes(UTF_8)))
            .orElseThrow(() -> new NoSuchFileException(attempt.toString()));
    // The tar is written first so that the reply has a length, by which a Pod notices that it was
    // cut short.
    Path tar =
        Files.createTempFile(Files.createDirectories(filesOf(attempt).provided()), "files", ".tar");
    try {
      PodFiles.writeTar(stored.fetched(), Files.newOutputStream(tar));
      return Files.newByteChannel(tar);
    } finally {
      Files.deleteIfExists(tar);
    }
  }

  @Override
  public Confinement confinement() {
    return new Confinement(
        Confinement.Kind.PODS,
        "Its jobs run in the namespace %s.".formatted(cluster.api().namespace()));
  }

  @Override
  public boolean confines(Action.Launch launch) {
    return true;
  }

  /**
   * Orphans are removed only from now on, because the worker's id may have been another worker's
   * until now.
   */
  @Override
  public Set<AttemptFiles> takeAdoptable() {
    if (orphanRemover.getState() == Thread.State.NEW) {
      orphanRemover.start();
    }
    Set<AttemptFiles> taken = Set.copyOf(toAdopt);
    toAdopt.clear();
    return taken;
  }

  private void removeOrphans() {
    ResilientLoop.repeat(
        () -> {
          Thread.sleep(ORPHAN_INTERVAL.toMillis());
          cluster.watch().removeOrphans(cluster.api(), this::isUnwanted);
          return true;
        },
        fault -> LOG.warn("The Pods of ended attempts could not be removed.", fault));
  }

  private boolean isUnwanted(Pod pod) {
    Optional<AttemptId> attempt =
        AttemptId.parse(
            pod.getMetadata().getAnnotations().getOrDefault(PodDefinition.ATTEMPT_ANNOTATION, ""));
    try {
      return attempt.isPresent()
          && StoredAttempt.Claim.read(filesOf(attempt.get()))
              .map(claim -> claim.end() != null)
              .orElse(true);
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public AttemptFiles filesOf(Action.Launch launch) {
    return filesOf(launch.attempt());
  }

  @Override
  public AttemptFiles filesOf(AttemptId attempt) {
    return new AttemptFiles(folder, folder, attempt);
  }

  @Override
  public Optional<String> metadataOf(AttemptFiles files) throws IOException {
    return files.isClaimedOrStopped()
        ? StoredAttempt.read(files).map(StoredAttempt::metadata)
        : Optional.empty();
  }

  @Override
  public PodOutput output(AttemptFiles files) {
    return outputs.get(files.id(), id -> new PodOutput(files, logLimit));
  }

  @Override
  public void warmUp(ConfinementScope scope) {}

  @Override
  public AttemptHandle attach(
      AttemptFiles files, AttemptConstraints constraints, AttemptHandle.Listener listener) {
    return new PodAttempt(cluster, files, output(files), constraints, listener, worker.local());
  }

  @Override
  public FileView view(AttemptFiles files, Optional<ConfinementScope> scope) {
    return new RunDirectoryView(
        scope
            .map(its -> worker.runDirectories().apply(its.project(), files.id().run()))
            .orElse(files.scratch()));
  }

  /** A finished attempt leaves nothing running. */
  @Override
  public Optional<String> killRun(RunKey run) {
    return Optional.empty();
  }

  @Override
  public void close() {
    orphanRemover.interrupt();
    cluster.watch().close();
    cluster.api().close();
  }
}
