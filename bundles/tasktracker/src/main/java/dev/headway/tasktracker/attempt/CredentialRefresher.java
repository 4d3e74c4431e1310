package dev.headway.tasktracker.attempt;

import dev.headway.core.jobtype.Command;
import dev.headway.internal.jobtype.HelperCommands;
import dev.headway.internal.jobtype.TokenIssuer;
import dev.headway.internal.settings.WorkerSettings;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the Kerberos ticket or the delegation tokens of a running attempt valid, and cancels the
 * tokens at its end. The attempt's thread makes all the calls.
 */
final class CredentialRefresher {
  private static final Logger LOG = LoggerFactory.getLogger(CredentialRefresher.class);

  private final CredentialCommands commands;
  private final AttemptHandle processes;
  private final AttemptFiles files;
  private final WorkerContext worker;
  private final Consumer<String> warnings;

  /**
   * Held while helper commands run in the background, because all helper commands of an attempt
   * share one output file.
   */
  private final Lock running = new ReentrantLock();

  private @Nullable FutureTask<?> background;
  private volatile Instant due;
  private volatile Optional<String> lastFailure = Optional.empty();

  CredentialRefresher(
      CredentialCommands commands,
      AttemptHandle processes,
      AttemptFiles files,
      WorkerContext worker,
      Consumer<String> warnings) {
    this.commands = commands;
    this.processes = processes;
    this.files = files;
    this.worker = worker;
    this.warnings = warnings;
    // An adopted attempt has had its credentials since its script was written.
    Instant now = worker.clock().instant();
    long written =
        Math.max(
            files.script().toFile().lastModified(),
            files.provided().resolve(TokenIssuer.FILE).toFile().lastModified());
    this.due =
        (written == 0 || written > now.toEpochMilli() ? now : Instant.ofEpochMilli(written))
            .plus(interval());
  }

  private Duration interval() {
    return (commands.tokens() == null
            ? WorkerSettings.TICKET_REFRESH
            : WorkerSettings.TOKEN_REFRESH)
        .from(worker.settings());
  }

  /**
   * Starts a refresh if one is due. It runs on another thread, so that a KDC which does not answer
   * cannot delay a kill.
   */
  void refreshIfDue() {
    if ((background == null || background.isDone())
        && !worker.clock().instant().isBefore(due)
        && processes.hasStarted()) {
      background =
          new FutureTask<>(
              () -> {
                running.lockInterruptibly();
                try {
                  refresh();
                } catch (RuntimeException e) {
                  LOG.error(
                      "Refreshing the credentials of attempt {} failed inside the worker.",
                      files.id(),
                      e);
                  recordResult(Optional.of("the worker had an internal error"));
                } finally {
                  running.unlock();
                }
                return null;
              });
      worker.threads().execute(background);
    }
  }

  private void refresh() throws InterruptedException {
    HelperCommands helpers = processes.helperCommands(worker.limits().cleanUp());
    TokenIssuer.Commands tokens = commands.tokens();
    Optional<String> failure =
        tokens == null ? Optional.empty() : helpers.runAsWorker(tokens.issue()).failure();
    for (Command command : commands.ticket()) {
      Optional<String> own = helpers.run(command.arguments(), command.environment()).failure();
      failure = failure.or(() -> own);
    }
    recordResult(failure);
  }

  private void recordResult(Optional<String> failure) {
    if (failure.isPresent()) {
      LOG.warn(
          "The credentials of attempt {} could not be refreshed. Its log will give the reason.",
          files.id());
    }
    lastFailure = failure;
    due =
        worker
            .clock()
            .instant()
            .plus(
                failure.isPresent()
                    ? WorkerSettings.TICKET_REFRESH.from(worker.settings())
                    : interval());
  }

  /** Stops a refresh that is running in the background. */
  private void stopBackground() throws InterruptedException {
    if (background != null) {
      background.cancel(true);
      running.lockInterruptibly();
      running.unlock();
    }
  }

  /**
   * Prepares for a kill on the cluster. Tokens are always replaced, because YARN cancels those of a
   * Spark application as soon as it ends.
   */
  void refreshForKill() throws InterruptedException {
    stopBackground();
    if (commands.tokens() != null
        || lastFailure.isPresent()
        || !worker.clock().instant().isBefore(due)) {
      refresh();
    }
  }

  /** Cancels the tokens, and reports a refresh that has failed. */
  void finish() throws InterruptedException {
    stopBackground();
    lastFailure.ifPresent(
        why -> warnings.accept("The job's credentials could not be refreshed: " + why + "."));
    TokenIssuer.Commands tokens = commands.tokens();
    if (tokens != null) {
      processes
          .helperCommands(worker.limits().cleanUp())
          .runAsWorker(tokens.cancel())
          .failure()
          .ifPresent(
              why ->
                  warnings.accept(
                      "The job's delegation tokens stay valid until they expire, because they could not be cancelled: "
                          + why
                          + "."));
    }
  }
}
