package dev.headway.tasktracker.files;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.Hashes;
import dev.headway.core.jobtype.TaskPlace;
import dev.headway.core.project.ProjectReader;
import dev.headway.core.task.Assignment;
import dev.headway.core.worker.AttemptId;
import dev.headway.core.worker.LocalWorker;
import dev.headway.core.worker.RunKey;
import dev.headway.tasktracker.account.Account;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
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
 * The files of plans: their parcels, and what their tasks leave for each other. They are inside the
 * run's directory, so the same accounts can reach them, and they go with it at the latest.
 */
public final class PlanFolders {
  private static final Logger LOG = LoggerFactory.getLogger(PlanFolders.class);
  private static final String PLANS = ".headway-plans";
  private static final Pattern OUTPUT =
      Pattern.compile("(\\d+-\\d+)/(\\d+-\\d+)/(\\d+_\\d+(?:/\\w[\\w.-]*)+)");

  private final Path runs;
  private final Path warm;
  private final ProjectCache cache;
  private final ProjectReader reader;
  private final IOConsumer<Path> eraser;
  private final Executor background;
  private final Map<Path, CompletableFuture<Path>> unpacking = new ConcurrentHashMap<>();
  private volatile Optional<URI> door = Optional.empty();

  public PlanFolders(
      Path runs,
      Path warm,
      ProjectCache cache,
      ProjectReader reader,
      IOConsumer<Path> eraser,
      Executor background) {
    this.runs = runs;
    this.warm = warm;
    this.cache = cache;
    this.reader = reader;
    this.eraser = eraser;
    this.background = background;
  }

  private Path plansOf(RunKey run) {
    return runs.resolve(run.toString()).resolve(PLANS);
  }

  /**
   * The secret is part of the name, so a request with another finds nothing, and a restart has
   * nothing to remember.
   */
  private static String nameOf(String plan, String secret) {
    return plan + "." + Hashes.of(secret).substring(0, 32);
  }

  private Path folderOf(RunKey run, Assignment task) {
    return plansOf(run).resolve(nameOf(task.plan(), task.secret()));
  }

  /** Unpacks the task's parcel, unless an earlier task has. The run's directory must be there. */
  public CompletableFuture<Path> localise(RunKey run, Assignment task, String hash) {
    Path target = folderOf(run, task).resolve("parcel");
    CompletableFuture<Path> done =
        unpacking.computeIfAbsent(
            target,
            key ->
                CompletableFuture.supplyAsync(
                    () -> Uncheck.get(() -> unpack(hash, target)), background));
    return done.whenComplete((path, fault) -> unpacking.remove(target, done));
  }

  private Path unpack(String hash, Path target) throws IOException {
    if (!Files.exists(target)) {
      Path draft = Files.createDirectories(target.resolveSibling("draft-" + UUID.randomUUID()));
      cache.with(hash, zip -> reader.unpack(zip, draft));
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    }
    return target;
  }

  /** Reads a parcel that was sent to the JobTracker from outside. */
  public void read(String hash, IOConsumer<Path> user) throws IOException {
    cache.with(hash, user::accept);
  }

  /**
   * Another account cannot enter the worker's own folders, so its processes stay warm only within
   * the run.
   */
  public TaskPlace place(AttemptId attempt, Assignment task, Optional<Account> account)
      throws IOException {
    Path outputs = folderOf(attempt.run(), task);
    Path pools =
        account
            .map(other -> plansOf(attempt.run()).resolveSibling(".headway-warm-" + other.name()))
            .orElse(warm);
    return new TaskPlace(
        task.stage(),
        task.index(),
        attempt.number(),
        Optional.ofNullable(task.parcel()).map(any -> outputs.resolve("parcel")),
        Files.createDirectories(outputs.resolve(attempt.folder())),
        outputs,
        task.secret(),
        Files.createDirectories(pools.resolve(Hashes.of(task.tenant()).substring(0, 16))));
  }

  public void listenAt(URI url) {
    door = Optional.of(url);
  }

  /** Null if this process has no port. */
  public @Nullable String urlOf(AttemptId attempt, String plan) {
    return door.map(
            url ->
                url.resolve(
                        LocalWorker.OUTPUTS + attempt.run() + "/" + plan + "/" + attempt.folder())
                    .toString())
        .orElse(null);
  }

  /**
   * A step at a time and past no link, since a job of another account may have laid one to the
   * worker's own files.
   */
  public SeekableByteChannel open(String path, String secret) throws IOException {
    Matcher parts = OUTPUT.matcher(path);
    if (!parts.matches()) {
      throw new NoSuchFileException(path);
    }
    try (DirectoryStream<Path> top = Files.newDirectoryStream(runs)) {
      return open(
          (SecureDirectoryStream<Path>) top,
          Path.of(parts.group(1), PLANS, nameOf(parts.group(2), secret), parts.group(3)));
    }
  }

  private static SeekableByteChannel open(SecureDirectoryStream<Path> folder, Path rest)
      throws IOException {
    if (rest.getNameCount() > 1) {
      try (SecureDirectoryStream<Path> inner =
          folder.newDirectoryStream(rest.getName(0), LinkOption.NOFOLLOW_LINKS)) {
        return open(inner, rest.subpath(1, rest.getNameCount()));
      }
    }
    if (!folder
        .getFileAttributeView(rest, BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
        .readAttributes()
        .isRegularFile()) {
      throw new NoSuchFileException(rest.toString());
    }
    return folder.newByteChannel(rest, Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS));
  }

  /** Deletes, in the background, the folders of all the run's plans but these. */
  public void keepOnly(RunKey run, Set<String> plans) {
    Path all = plansOf(run);
    for (String name :
        Files.isSymbolicLink(all)
            ? new String[0]
            : requireNonNullElse(all.toFile().list(), new String[0])) {
      if (!plans.contains(name.split("\\.", 2)[0])) {
        background.execute(
            () -> {
              try {
                eraser.accept(all.resolve(name));
              } catch (IOException e) {
                LOG.debug("The files of a plan stay until their run's directory goes.", e);
              }
            });
      }
    }
  }
}
