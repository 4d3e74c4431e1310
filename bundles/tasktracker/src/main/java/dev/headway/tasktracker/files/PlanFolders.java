package dev.headway.tasktracker.files;

import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.TaskPlace;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.io.Folders;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.LocalWorker;
import dev.headway.internal.worker.TaskAssignment;
import dev.headway.tasktracker.os.UntrustedFolder;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Manages the folders of plans, which hold the unpacked parcel and the files that tasks write for
 * the next stage. They are inside the run's directory, so the same accounts can access them, and
 * they are deleted with it at the latest.
 */
public final class PlanFolders {
  private static final Logger LOG = LoggerFactory.getLogger(PlanFolders.class);
  private static final String PLANS = ".headway-plans";
  private static final Pattern OUTPUT =
      Pattern.compile("(\\d+-\\d+)/(\\d+-\\d+)/(\\d+_\\d+(?:/\\w[\\w.-]*)+)");

  private final RunDirectoryIndex index;
  private final ProjectCache cache;
  private final ProjectReader reader;
  private final IOConsumer<Path> eraser;
  private final Executor background;
  private final Map<Path, CompletableFuture<Path>> unpacking = new ConcurrentHashMap<>();
  private volatile Optional<URI> baseUrl = Optional.empty();

  public PlanFolders(
      RunDirectoryIndex index,
      ProjectCache cache,
      ProjectReader reader,
      IOConsumer<Path> eraser,
      Executor background) {
    this.index = index;
    this.cache = cache;
    this.reader = reader;
    this.eraser = eraser;
    this.background = background;
  }

  private Path plansOf(RunKey run) {
    return index.directory(run).resolve(PLANS);
  }

  /**
   * Returns the name of a plan's folder. It includes a hash of the plan's secret, so a request with
   * a wrong secret finds nothing, and the worker need not remember secrets across a restart.
   */
  private static String nameOf(String plan, String secret) {
    return plan + "." + Hashes.of(secret).substring(0, 32);
  }

  private Path folderOf(RunKey run, TaskAssignment task) {
    return plansOf(run).resolve(nameOf(task.plan(), task.secret()));
  }

  /**
   * Unpacks the task's parcel, unless that was done for an earlier task. The run's directory must
   * exist.
   */
  public CompletableFuture<Path> localise(RunKey run, TaskAssignment task, String hash) {
    Path target = folderOf(run, task).resolve("parcel");
    CompletableFuture<Path> done =
        unpacking.computeIfAbsent(
            target,
            key ->
                CompletableFuture.supplyAsync(
                    () -> Uncheck.get(() -> unpack(run, hash, target)), background));
    return done.whenComplete((path, fault) -> unpacking.remove(target, done));
  }

  private Path unpack(RunKey run, String hash, Path target) throws IOException {
    if (!Files.exists(target)) {
      Path draft = Files.createDirectory(index.scratch(run));
      try {
        cache.withArchive(hash, zip -> reader.unpack(zip, draft));
        createDirectories(run, index.parentOf(run), requireNonNull(target.getParent()));
        index.parentOf(run).moveIn(draft, target);
      } finally {
        if (Files.exists(draft)) {
          eraser.accept(draft);
        }
      }
    }
    return target;
  }

  /**
   * This is synchronized because a concurrent call could replace a folder that the first call has
   * just created.
   */
  private synchronized Path createDirectories(RunKey run, UntrustedFolder root, Path folder)
      throws IOException {
    return root.createDirectories(folder, index.scratch(run));
  }

  /** Reads a parcel that a client has uploaded to the JobTracker. */
  public void read(String hash, IOConsumer<Path> user) throws IOException {
    cache.withArchive(hash, user::accept);
  }

  /** Creates the folders for a task attempt. */
  public TaskPlace place(AttemptId attempt, TaskAssignment task, WarmFolder warm)
      throws IOException {
    RunKey run = attempt.run();
    Path outputs = folderOf(run, task);

    return new TaskPlace(
        task.stage(),
        task.index(),
        attempt.number(),
        Optional.ofNullable(task.parcel()).map(any -> outputs.resolve("parcel")),
        createDirectories(run, index.parentOf(run), outputs.resolve(attempt.folder())),
        outputs,
        task.secret(),
        createDirectories(
            run,
            warm.base().equals(index.directory(run))
                ? index.parentOf(run)
                : new UntrustedFolder(warm.base()),
            warm.path()));
  }

  public void listenAt(URI url) {
    baseUrl = Optional.of(url);
  }

  /**
   * Returns the URL at which an attempt's output folder is served, or null if this process has no
   * HTTP port.
   */
  public @Nullable String urlOf(AttemptId attempt, String plan) {
    return baseUrl
        .map(
            url ->
                url.resolve(
                        LocalWorker.OUTPUTS + attempt.run() + "/" + plan + "/" + attempt.folder())
                    .toString())
        .orElse(null);
  }

  /** Opens a file that a task wrote for the next stage. */
  public SeekableByteChannel open(String path, String secret) throws IOException {
    Matcher parts = OUTPUT.matcher(path);
    Optional<RunKey> run = parts.matches() ? RunKey.parse(parts.group(1)) : Optional.empty();
    if (run.isEmpty()) {
      throw new NoSuchFileException(path);
    }
    return index
        .parentOf(run.get())
        .open(plansOf(run.get()).resolve(nameOf(parts.group(2), secret)).resolve(parts.group(3)));
  }

  /** Deletes the folders of the run's plans in the background, except for the given plans. */
  public void keepOnly(RunKey run, Set<String> plans) {
    Path all = plansOf(run);
    for (String name : Files.isSymbolicLink(all) ? List.<String>of() : Folders.names(all)) {
      if (!plans.contains(name.split("\\.", 2)[0])) {
        background.execute(
            () -> {
              try {
                eraser.accept(index.parentOf(run).moveOut(all.resolve(name), index.scratch(run)));
              } catch (IOException e) {
                LOG.debug(
                    "A plan's files could not be deleted. They will be deleted with the run's directory.",
                    e);
              }
            });
      }
    }
  }
}
