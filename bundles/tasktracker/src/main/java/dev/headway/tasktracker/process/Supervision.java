package dev.headway.tasktracker.process;

import dev.headway.tasktracker.launch.AttemptFiles;
import dev.headway.tasktracker.launch.AttemptHandle;
import dev.headway.tasktracker.launch.Constraints;
import dev.headway.tasktracker.launch.Ending;
import dev.headway.tasktracker.launch.Marks;
import dev.headway.tasktracker.launch.Stop;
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
 * Sees one attempt's processes through to their end, on the calling thread. It goes by the files
 * alone, so it works the same for an attempt that an earlier worker started. An interrupt leaves
 * the processes running, for the next worker.
 */
final class Supervision {
  private static final Logger LOG = LoggerFactory.getLogger(Supervision.class);

  /**
   * How often to look at an attempt when nothing wakes us. An exit under our own supervisor does.
   */
  private static final long TICK_MILLIS = 100;

  /** How long the output may take to reach its file after the last command. */
  private static final int LINGER_TICKS = 10;

  /** The same where only a busy machine is in the way. */
  private static final int COPYING_TICKS = 200;

  /** How many looks must find a copier idle. One can fall between two of its processes. */
  private static final int IDLE_TICKS = 3;

  /**
   * How long background processes may go on after the last command: enough for a tee to flush, or
   * for an engine's helper to notice, on a busy machine.
   */
  private static final int BACKGROUND_TICKS = 50;

  /** How long a claim may stay empty before its supervisor is taken to have died making it. */
  private static final int EMPTY_CLAIM_TICKS = 50;

  private final AttemptFiles files;
  private final Constraints constraints;
  private final AttemptHandle.Listener listener;
  private final Reaper reaper;
  private final JobProcesses processes;
  private final Semaphore wakeUp = new Semaphore(0);

  private @Nullable Supervisor own;
  private CompletableFuture<Boolean> ownIsDone = CompletableFuture.completedFuture(false);
  private boolean sawSupervisor;
  private boolean isOwnClaim;
  private Optional<ProcessHandle> adopted = Optional.empty();
  private int emptyClaimTicks;

  Supervision(
      AttemptFiles files,
      Constraints constraints,
      AttemptHandle.Listener listener,
      Marks.Mark mark,
      Reaper reaper) {
    this.files = files;
    this.constraints = constraints;
    this.listener = listener;
    this.reaper = reaper;
    this.processes = new JobProcesses(files, mark, constraints.account());
    wakeOn(listener.killRequest());
  }

  /**
   * Hands the script to a supervisor, which runs it unless another has claimed it.
   *
   * @param release completes once nobody will read the attempt's output again
   */
  Ending start(Supervisors supervisors, Supervisors.Kind kind, CompletableFuture<?> release)
      throws IOException, InterruptedException {
    Supervisor supervisor = supervisors.take(kind);
    boolean reusable = false;
    try {
      own = supervisor;
      sawSupervisor = true;
      boolean isLent = supervisor.lendOutput(files);
      ownIsDone = supervisor.run(files.id());
      wakeOn(ownIsDone);
      pause();
      Ending ending = withLostOutput(watch(Optional.empty()));
      reusable = isLent && ownIsDone.getNow(false);
      return ending;
    } finally {
      if (reusable) {
        var unused = release.thenRun(() -> supervisors.giveBack(supervisor, files));
      } else {
        supervisor.dismiss();
      }
    }
  }

  /** Takes over an attempt that was started earlier, or stops one from ever starting. */
  Ending adopt() throws IOException, InterruptedException {
    return withLostOutput(watch(Stop.read(files)));
  }

  /** A supervisor that has lost output serves no other attempt, so the rest cost no second look. */
  private Ending withLostOutput(Ending ending) throws IOException {
    if (!ownIsDone.getNow(false) && Claim.read(files).filter(Claim::hasLostOutput).isPresent()) {
      listener
          .warnings()
          .accept("Some of the job's output is missing, because the worker's disk was full.");
    }
    return ending;
  }

  private Ending watch(Optional<Stop> decided) throws IOException, InterruptedException {
    if (decided.isPresent()) {
      return stop(decided.get());
    }
    while (true) {
      // In this order: what a supervisor wrote before it went idle is then certain to be read.
      boolean wasDone = ownIsDone.isDone();
      Optional<Claim> claim = Claim.read(files);
      isOwnClaim = own != null && claim.filter(own::made).isPresent();
      boolean busy = !wasDone || (!isOwnClaim && isSupervisorBusy());
      if (!busy && !isOwnClaim) {
        claim = Claim.read(files);
      }
      if (claim.isPresent() && claim.get().exitCode().isPresent()) {
        return new Ending.Exited(
            claim.get().exitCode().getAsInt(),
            tidyUp(claim.get()),
            claim.get().isSynced() || isReleased(claim.get()));
      }
      Stop stop = listener.killRequest().getNow(null);
      if (stop == null && busy) {
        stop = constraints.overdue().orElse(null);
      }
      if (stop != null) {
        record(stop);
        return stop(stop);
      }
      if (!busy) {
        return lose();
      }
      listener.onTick().run();
      pause();
    }
  }

  private boolean isSupervisorBusy() throws IOException {
    if (!ownIsDone.isDone()) {
      return true;
    }
    if (isOwnClaim) {
      return false;
    }
    Optional<Claim> claim = Claim.read(files);
    if (claim.isEmpty() || (own != null && own.made(claim.get()))) {
      return false;
    }
    if (claim.get().supervisorPid() == 0) {
      return emptyClaimTicks++ < EMPTY_CLAIM_TICKS;
    }
    if (isReleased(claim.get())) {
      return false;
    }
    // Finding one that is in a pid namespace takes a look at every process.
    adopted = adopted.isPresent() ? adopted : claim.get().supervisor(files);
    boolean alive =
        adopted
            .filter(process -> Claim.argumentsOf(process).anyMatch(claim.get().token()::equals))
            .isPresent();
    sawSupervisor |= alive;
    return alive;
  }

  /**
   * Whether an earlier worker saw it end and took its output back, but died before deleting the
   * rest. Its supervisor may then be running another attempt.
   */
  private boolean isReleased(Claim claim) {
    return own == null && claim.exitCode().isPresent() && !Files.exists(files.output());
  }

  /** A full disk must not keep a job from being killed. */
  private void record(Stop stop) {
    try {
      stop.write(files);
    } catch (IOException e) {
      LOG.warn("The stop of attempt {} could not be written down: {}", files.id(), e.getMessage());
    }
  }

  private Ending stop(Stop stop) throws IOException, InterruptedException {
    Optional<String> survivors = killAll();
    releaseOutput();
    return new Ending.Stopped(stop, survivors);
  }

  private Ending lose() throws IOException, InterruptedException {
    if (Claim.read(files).isEmpty()) {
      Optional<String> refusal = Optional.ofNullable(own).flatMap(Supervisor::refusal);
      if (refusal.isPresent()) {
        throw new IOException("it could not be confined (%s).".formatted(refusal.get()));
      }
      throw new IOException(
          "its supervisor could not create its named pipes, or %s. The worker's folder needs room, on a file system that has named pipes."
              .formatted(files.claim()));
    }

    return new Ending.Lost();
  }

  Optional<String> killAll() throws IOException, InterruptedException {
    return reaper.end(
        new Reaper.Quarry() {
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

  /** A job that has spoilt its claim must still be killed. */
  private Optional<Claim> readableClaim() {
    try {
      return Claim.read(files);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /**
   * After the last command has exited: deals with what it left in the background, and names what it
   * had to stop.
   */
  private Optional<String> tidyUp(Claim claim) throws IOException, InterruptedException {
    // A supervisor cannot see what another account has left.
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
        stopped = Optional.of(Reaper.describe(leftovers));
        // The job has failed, so whatever survives this is looked for again and named.
        var unused = reaper.end(() -> processes.leftovers(claim));
      }
    }
    releaseOutput();
    return stopped;
  }

  /** A process that lives on may hold the output pipe for ever, so the copying is cut short. */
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

  /** Waits until the job's own output is copied. True if nothing holds the pipe by then. */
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

  /** Whether all the output reached its file within that many ticks. */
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
