package dev.headway.tasktracker.attempt;

import dev.headway.core.task.Briefing;
import dev.headway.internal.log.LogContext;
import dev.headway.internal.log.LogLine;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.internal.worker.LogChunk;
import dev.headway.internal.worker.LogPosition;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.Stop;
import dev.headway.tasktracker.log.AttemptLog;
import dev.headway.tasktracker.plan.Mailbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The heartbeat loop's view of an attempt, which it reports on, kills and finally releases. The
 * heartbeat thread makes all these calls. The attempt's work is done by an {@link Execution} on
 * another thread.
 */
public final class Attempt {
  private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);

  private final AttemptFiles files;
  private final WorkerContext workshop;
  private final AttemptLog log;
  private final CompletableFuture<Stop> killRequest = new CompletableFuture<>();
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();
  private final Execution execution;
  private final Mailbox mailbox;
  private CompletableFuture<Path> runDirectory = CompletableFuture.completedFuture(null);
  private volatile Execution.@Nullable Result result;

  private LogPosition position = LogPosition.START;

  /**
   * The part of the log that is sent with every heartbeat until the JobTracker confirms that it is
   * stored.
   */
  private AttemptLog.@Nullable Part unconfirmed;

  private boolean isBehind;

  private interface Work {
    Execution.Result run() throws InterruptedException;
  }

  /**
   * The threads on which attempts run, and the callback that they call when they end or have an
   * update to report.
   */
  public record Crew(Executor threads, Runnable onNews) {}

  private Attempt(
      AttemptFiles files, WorkerContext workshop, Crew crew, AttemptMetadata particulars) {
    this.files = files;
    this.workshop = workshop;
    this.mailbox = new Mailbox(files, workshop.courier(), workshop.clock(), crew.onNews());
    this.execution = new Execution(files, workshop, particulars, mailbox, killRequest);
    this.log =
        new AttemptLog(
            workshop.launcher().output(files), workshop.limits().logBytes(), workshop.clock());
  }

  public static Attempt launch(Action.Launch launch, WorkerContext workshop, Crew crew) {
    Attempt attempt =
        new Attempt(
            workshop.launcher().filesOf(launch),
            workshop,
            crew,
            AttemptMetadata.of(launch.name(), Masks.NONE));
    Supplier<CompletableFuture<Path>> localise =
        () ->
            workshop
                .directories()
                .localise(
                    launch.attempt().run(),
                    launch.project(),
                    launch.archiveHash(),
                    launch.runFiles());
    // Request the directory on the heartbeat thread, so that requests take effect in the order of
    // the JobTracker's actions.
    CompletableFuture<Path> directory = localise.get();
    attempt.runDirectory = directory;
    return attempt.begin(
        () -> attempt.execution.launch(launch, directory, localise, attempt.released), crew);
  }

  /** Adopts an attempt whose files an earlier worker process left. */
  public static Attempt adopt(AttemptFiles files, WorkerContext workshop, Crew crew) {
    Attempt attempt = new Attempt(files, workshop, crew, recall(files, workshop));
    return attempt.begin(attempt.execution::adopt, crew);
  }

  /**
   * Handles a kill for an attempt whose launch never arrived, and ensures that the attempt can
   * never start.
   */
  public static Attempt forbid(Action.Kill kill, WorkerContext workshop, Crew crew) {
    AttemptFiles files = workshop.launcher().filesOf(kill.attempt());
    Attempt attempt = new Attempt(files, workshop, crew, recall(files, workshop));
    attempt.kill(kill);
    return attempt.begin(attempt.execution::adopt, crew);
  }

  private static AttemptMetadata recall(AttemptFiles files, WorkerContext workshop) {
    AttemptMetadata unknown = AttemptMetadata.of("job", Masks.NONE);
    try {
      return AttemptMetadata.read(files, workshop).orElse(unknown);
    } catch (IOException e) {
      LOG.warn("The script of attempt {} cannot be read: {}", files.id(), e.toString());
      return unknown;
    }
  }

  private Attempt begin(Work work, Crew crew) {
    crew.threads().execute(() -> LogContext.forAttempt(files.id(), () -> carryOut(work, crew)));
    return this;
  }

  private void carryOut(Work work, Crew crew) {
    try {
      LOG.debug("The worker has taken the attempt.");
      Execution.Result ended = work.run();
      LOG.debug("The attempt has ended as {}.", ended.outcome().kind());
      result = ended;
      crew.onNews().run();
    } catch (InterruptedException e) {
      // The worker is stopping. The processes run on, and the next worker adopts them.
      Thread.currentThread().interrupt();
    }
  }

  public void kill(Action.Kill order) {
    if (order.isOfRun()) {
      execution.killRunToo();
    }
    killRequest.complete(Stop.kill(order.reason()));
  }

  public void continueLogAt(LogPosition stored) {
    if (!stored.equals(position)) {
      position = stored;
      unconfirmed = null;
    }
  }

  /** Reads the job's new output, and returns whether there is a new part of the log to send. */
  public boolean collectOutput() {
    if (unconfirmed != null) {
      return false;
    }
    AttemptLog.Part part = readLog();
    isBehind = part.hasMore();
    unconfirmed = part.isLast() || !part.chunk().text().isEmpty() ? part : null;
    return unconfirmed != null;
  }

  private AttemptLog.Part readLog() {
    Optional<List<LogLine>> closing = Optional.ofNullable(result).map(Execution.Result::closing);
    String jobName = execution.particulars().jobName();
    try {
      return log.read(position, jobName, () -> execution.particulars().masks(), closing);
    } catch (IOException e) {
      // An unreadable log must not delay the outcome, so the log is ended early once the attempt
      // has ended.
      LogLine apology =
          new LogLine(
              LogLine.Level.WARN, "The rest of the output could not be read: " + e.getMessage());
      return closing.isEmpty()
          ? new AttemptLog.Part(LogChunk.emptyAt(position), false, false)
          : log.closeEarly(
              position, jobName, List.of(apology, closing.get().get(closing.get().size() - 1)));
    }
  }

  public AttemptReport report() {
    Execution.Result ended = result;
    if (ended != null || isBehind) {
      collectOutput();
    }
    AttemptLog.Part part = unconfirmed;
    return new AttemptReport(
        files.id(),
        phase(ended != null),
        part == null ? LogChunk.emptyAt(position) : part.chunk(),
        ended != null && part != null && part.isLast() ? ended.outcome() : null,
        mailbox.amend(execution.details()),
        mailbox.signals(this::outputUrl),
        position.equals(LogPosition.START) ? execution.properties() : null);
  }

  private AttemptReport.Phase phase(boolean ended) {
    if (ended) {
      return AttemptReport.Phase.ENDED;
    }
    if (killRequest.isDone()) {
      return AttemptReport.Phase.KILLING;
    }
    return runDirectory.isDone() ? AttemptReport.Phase.RUNNING : AttemptReport.Phase.LOCALISING;
  }

  /**
   * Releases the attempt after the JobTracker has stored its outcome, which lets its supervisor be
   * reused. Returns the attempt's files, which the caller must delete.
   */
  public AttemptFiles release() {
    released.complete(true);
    return files;
  }

  public void brief(Briefing briefing) {
    mailbox.brief(briefing);
  }

  private @Nullable String outputUrl() {
    String plan = execution.particulars().plan();
    return plan == null ? null : workshop.plans().urlOf(files.id(), plan);
  }
}
