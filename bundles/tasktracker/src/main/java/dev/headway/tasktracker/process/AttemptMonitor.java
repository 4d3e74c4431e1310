package dev.headway.tasktracker.process;

import dev.headway.tasktracker.launch.AttemptConstraints;
import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.ProcessMarkers;
import dev.headway.tasktracker.launch.StopRequest;
import dev.headway.tasktracker.launch.Termination;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Monitors one attempt's processes until they end, on the calling thread. It relies only on the
 * attempt's files, so it also works for an attempt that an earlier worker process started. An
 * interrupt leaves the processes running, for the next worker process to adopt.
 */
final class AttemptMonitor {
  private static final Logger LOG = LoggerFactory.getLogger(AttemptMonitor.class);

  /**
   * The polling interval. An exit under a supervisor that this process started wakes the thread
   * immediately.
   */
  private static final long TICK_MILLIS = 100;

  /** How long to wait, after the last command, for the output to reach its file. */
  private static final int LINGER_TICKS = 10;

  /** The longer limit on that wait while the copier is still working, as on a busy machine. */
  private static final int COPYING_TICKS = 200;

  /**
   * How many polls must find the copier idle. A single poll can fall between two of its processes.
   */
  private static final int IDLE_TICKS = 3;

  /**
   * How long background processes may continue after the last command. It is enough, even on a busy
   * machine, for a tee to flush or for an engine's helper to notice that its parent has exited.
   */
  private static final int BACKGROUND_TICKS = 50;

  /**
   * How long a claim file may stay empty before its supervisor is assumed to have died while
   * creating it.
   */
  private static final int EMPTY_CLAIM_TICKS = 50;

  private final AttemptFiles files;
  private final AttemptConstraints constraints;
  private final AttemptHandle.Listener listener;
  private final ProcessKiller killer;
  private final JobProcesses processes;
  private final Semaphore wakeUp = new Semaphore(0);

  private @Nullable Supervisor ownSupervisor;
  private CompletableFuture<Boolean> ownSupervisorDone = CompletableFuture.completedFuture(false);
  private boolean sawSupervisor;
  private boolean isOwnClaim;
  private Optional<ProcessHandle> adopted = Optional.empty();
  private int emptyClaimTicks;

  AttemptMonitor(
      AttemptFiles files,
      AttemptConstraints constraints,
      AttemptHandle.Listener listener,
      ProcessMarkers.Marker marker,
      ProcessKiller killer) {
    this.files = files;
    this.constraints = constraints;
    this.listener = listener;
    this.killer = killer;
    this.processes = new JobProcesses(files, marker, constraints.account());
    wakeOn(listener.killRequest());
  }

  /**
   * Passes the script to a supervisor, which runs it unless another supervisor has claimed it, and
   * waits for the end.
   *
   * @param release completes when the attempt's output will not be read again
   */
  Termination start(
      SupervisorPool supervisors, SupervisorPool.Key key, CompletableFuture<?> release)
      throws IOException, InterruptedException {
    Supervisor supervisor = supervisors.take(key);
    boolean reusable = false;
    try {
      ownSupervisor = supervisor;
      sawSupervisor = true;
      boolean isLent = supervisor.lendOutput(files);
      ownSupervisorDone = supervisor.run(files.id());
      wakeOn(ownSupervisorDone);
      pause();
      Termination termination = warnIfOutputLost(watch(Optional.empty()));
      reusable = isLent && ownSupervisorDone.getNow(false);
      return termination;
    } finally {
      if (reusable) {
        var unused = release.thenRun(() -> supervisors.release(supervisor, files));
      } else {
        supervisor.shutDown();
      }
    }
  }

  /**
   * Waits for an attempt that was started earlier. An attempt that has not started is prevented
   * from ever starting.
   */
  Termination adopt() throws IOException, InterruptedException {
    return warnIfOutputLost(watch(StopRequest.read(files)));
  }

  /**
   * Warns if output was lost. A supervisor that has lost output exits, so the claim need not be
   * read again if the supervisor is ready for another attempt.
   */
  private Termination warnIfOutputLost(Termination termination) throws IOException {
    if (!ownSupervisorDone.getNow(false)
        && Claim.read(files).filter(Claim::hasLostOutput).isPresent()) {
      listener
          .warnings()
          .accept("Some of the job's output is missing, because the worker's disk was full.");
    }
    return termination;
  }

  private Termination watch(Optional<StopRequest> decided)
      throws IOException, InterruptedException {
    if (decided.isPresent()) {
      return stop(decided.get());
    }
    while (true) {
      // Check the supervisor before reading the claim, so that the read includes everything that it
      // wrote before it became idle.
      boolean wasDone = ownSupervisorDone.isDone();
      Optional<Claim> claim = Claim.read(files);
      isOwnClaim = ownSupervisor != null && claim.filter(ownSupervisor::ownsClaim).isPresent();
      boolean busy = !wasDone || (!isOwnClaim && isSupervisorBusy());
      if (!busy && !isOwnClaim) {
        claim = Claim.read(files);
      }
      if (claim.isPresent() && claim.get().exitCode().isPresent()) {
        return new Termination.Exited(
            claim.get().exitCode().getAsInt(),
            killLeftovers(claim.get()),
            claim.get().isSynced() || isReleased(claim.get()));
      }
      StopRequest stop = listener.killRequest().getNow(null);
      if (stop == null && busy) {
        stop = constraints.stopIfOverdue().orElse(null);
      }
      if (stop != null) {
        writeStopFile(stop);
        return stop(stop);
      }
      if (!busy) {
        return lostOrNotStarted();
      }
      listener.onTick().run();
      pause();
    }
  }

  private boolean isSupervisorBusy() throws IOException {
    if (!ownSupervisorDone.isDone()) {
      return true;
    }
    if (isOwnClaim) {
      return false;
    }
    Optional<Claim> claim = Claim.read(files);
    if (claim.isEmpty() || (ownSupervisor != null && ownSupervisor.ownsClaim(claim.get()))) {
      return false;
    }
    if (claim.get().supervisorPid() == 0) {
      return emptyClaimTicks++ < EMPTY_CLAIM_TICKS;
    }
    if (isReleased(claim.get())) {
      return false;
    }
    // The result is cached, because finding a supervisor in a pid namespace requires a scan of all
    // processes.
    adopted = adopted.isPresent() ? adopted : claim.get().supervisor(files);
    boolean alive =
        adopted
            .filter(process -> Claim.argumentsOf(process).anyMatch(claim.get().token()::equals))
            .isPresent();
    sawSupervisor |= alive;
    return alive;
  }

  /**
   * Returns whether an earlier worker process saw the attempt end and reclaimed its output file,
   * but died before deleting the other files. The supervisor may then already be running another
   * attempt.
   */
  private boolean isReleased(Claim claim) {
    return ownSupervisor == null && claim.exitCode().isPresent() && !Files.exists(files.output());
  }

  /**
   * Writes the stop file. A failure is only logged, because a full disk must not prevent a kill.
   */
  private void writeStopFile(StopRequest stop) {
    try {
      stop.write(files);
    } catch (IOException e) {
      LOG.warn("The stop file of attempt {} could not be written: {}", files.id(), e.getMessage());
    }
  }

  private Termination stop(StopRequest stop) throws IOException, InterruptedException {
    Optional<String> survivors = killAll();
    releaseOutput();
    return new Termination.Stopped(stop, survivors);
  }

  private Termination lostOrNotStarted() throws IOException, InterruptedException {
    if (Claim.read(files).isEmpty()) {
      Optional<String> refusal =
          Optional.ofNullable(ownSupervisor).flatMap(Supervisor::confinementError);
      if (refusal.isPresent()) {
        throw new IOException("it could not be confined (%s).".formatted(refusal.get()));
      }
      throw new IOException(
          "its supervisor could not create its named pipes, or %s. The worker's folder needs room, on a file system that has named pipes."
              .formatted(files.claim()));
    }

    return new Termination.Lost();
  }

  Optional<String> killAll() throws IOException, InterruptedException {
    return killer.kill(
        new ProcessKiller.Targets() {
          @Override
          public Set<Long> find() throws IOException, InterruptedException {
            return processes.all(readableClaim().filter(any -> sawSupervisor));
          }

          @Override
          public boolean mayStartMore() throws IOException {
            return readableClaim()
                    .map(claim -> claim.exitCode().isEmpty())
                    .orElse(!files.claim().toFile().exists())
                && isSupervisorBusy();
          }
        });
  }

  /**
   * Reads the claim, and ignores errors, because a job that has corrupted its claim file must still
   * be killed.
   */
  private Optional<Claim> readableClaim() {
    try {
      return Claim.read(files);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /**
   * Handles the background processes that remain after the last command has exited. Returns a
   * description of those that had to be killed.
   */
  private Optional<String> killLeftovers(Claim claim) throws IOException, InterruptedException {
    // The claim is conclusive only for the worker's own account, because a supervisor cannot detect
    // another account's processes.
    if (!claim.hasLeftovers() && constraints.account().isEmpty() && awaitOutput(1)) {
      return Optional.empty();
    }
    Optional<String> stopped = Optional.empty();
    if (sawSupervisor) {
      for (int tick = 0; tick < BACKGROUND_TICKS && !processes.leftovers(claim).isEmpty(); tick++) {
        Thread.sleep(TICK_MILLIS);
      }
      Set<Long> leftovers = processes.leftovers(claim);
      if (!leftovers.isEmpty()) {
        stopped = Optional.of(ProcessKiller.describe(leftovers));
        // The result is ignored. The job now fails, and the clean-up after a failure finds and
        // reports any survivors.
        var unused = killer.kill(() -> processes.leftovers(claim));
      }
    }
    releaseOutput();
    return stopped;
  }

  /**
   * Waits for the output to be copied, and then stops the copier if necessary, because a daemon may
   * hold the output pipe open for ever.
   */
  private void releaseOutput() throws IOException, InterruptedException {
    if (awaitOutput(LINGER_TICKS)) {
      return;
    }
    Optional<Claim> claim = Claim.read(files);
    Optional<ProcessHandle> supervisor =
        claim.isPresent() ? claim.get().supervisor(files) : Optional.empty();
    if (supervisor.isPresent()) {
      if (awaitCopier(supervisor.get())) {
        return;
      }
      processes.copiersOf(supervisor.get()).forEach(ProcessHandle::destroyForcibly);
      supervisor.get().destroy();
    }
    awaitOutput(LINGER_TICKS);
  }

  /**
   * Waits until the job's own output has been copied. Returns true if no process holds the pipe
   * open by then.
   */
  private boolean awaitCopier(ProcessHandle supervisor) throws IOException, InterruptedException {
    int idleTicks = 0;
    for (int tick = 0; tick < COPYING_TICKS && idleTicks < IDLE_TICKS; tick++) {
      if (awaitOutput(1)) {
        return true;
      }
      idleTicks += processes.isCopying(supervisor) ? 0 : 1;
    }
    if (idleTicks == 0) {
      listener
          .warnings()
          .accept(
              "The end of the job's output may be missing, because it was still being copied %d s after the job ended."
                  .formatted(COPYING_TICKS * TICK_MILLIS / 1000));
    }
    return false;
  }

  /** Returns whether all the output reached its file within the given number of ticks. */
  private boolean awaitOutput(int ticks) throws IOException, InterruptedException {
    for (int tick = 0; isSupervisorBusy(); tick++) {
      if (tick == ticks) {
        return false;
      }
      pause();
    }
    return true;
  }

  private void wakeOn(CompletableFuture<?> event) {
    var unused = event.thenRun(wakeUp::release);
  }

  private void pause() throws InterruptedException {
    boolean unused = wakeUp.tryAcquire(TICK_MILLIS, TimeUnit.MILLISECONDS);
  }
}
