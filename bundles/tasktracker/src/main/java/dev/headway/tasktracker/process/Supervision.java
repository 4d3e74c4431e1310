package dev.headway.tasktracker.process;

import dev.headway.tasktracker.account.Account;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sees one attempt's processes through to their end, on the calling thread. It goes by the files
 * alone, so it works the same for an attempt that an earlier worker started. An interrupt leaves
 * the processes running, for the next worker.
 */
public final class Supervision {
  private static final Logger LOG = LoggerFactory.getLogger(Supervision.class);

  /**
   * How often to look at an attempt when nothing wakes us. An exit under our own supervisor does.
   */
  private static final long TICK_MILLIS = 100;

  /** How long the output may take to reach its file after the last command. */
  private static final int LINGER_TICKS = 10;

  /**
   * How long background processes may go on after the last command: enough for a tee to flush, or
   * for an engine's helper to notice, on a busy machine.
   */
  private static final int BACKGROUND_TICKS = 50;

  /** How long a claim may stay empty before its supervisor is taken to have died making it. */
  private static final int EMPTY_CLAIM_TICKS = 50;

  /**
   * What to enforce.
   *
   * @param marker the name of a variable that only this attempt's processes have
   * @param deadline when {@code timeout} applies, in epoch milliseconds
   * @param grace how long processes have between TERM and KILL
   */
  public record Terms(
      String marker,
      Optional<Account> account,
      long deadline,
      Stop timeout,
      Duration grace,
      Clock clock) {}

  private final AttemptFiles files;
  private final Terms terms;
  private final CompletableFuture<Stop> killRequest;
  private final Consumer<String> warnings;
  private final Runnable onTick;
  private final JobProcesses processes;
  private final Semaphore wakeUp = new Semaphore(0);

  private @Nullable Supervisor own;
  private CompletableFuture<Boolean> ownIsDone = CompletableFuture.completedFuture(false);
  private boolean sawSupervisor;
  private boolean isOwnClaim;
  private int emptyClaimTicks;

  public Supervision(
      AttemptFiles files,
      Terms terms,
      CompletableFuture<Stop> killRequest,
      Consumer<String> warnings,
      Runnable onTick) {
    this.onTick = onTick;
    this.files = files;
    this.terms = terms;
    this.killRequest = killRequest;
    this.warnings = warnings;
    this.processes = new JobProcesses(terms.marker(), terms.account());
    wakeOn(killRequest);
  }

  /**
   * Hands the script to a supervisor, which runs it unless another has claimed it.
   *
   * @param release completes once nobody will read the attempt's output again
   */
  public Ending start(Supervisors supervisors, CompletableFuture<?> release)
      throws IOException, InterruptedException {
    Supervisor supervisor = supervisors.take();
    boolean reusable = false;
    try {
      own = supervisor;
      sawSupervisor = true;
      boolean isLent = supervisor.lendOutput(files);
      ownIsDone = supervisor.run(files.id());
      wakeOn(ownIsDone);
      pause();
      Ending ending = watch(Optional.empty());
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
  public Ending adopt() throws IOException, InterruptedException {
    return watch(Stop.read(files));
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
        return new Ending.Exited(claim.get().exitCode().getAsInt(), tidyUp(claim.get()));
      }
      Stop stop = killRequest.getNow(null);
      if (stop == null && busy && terms.clock().millis() >= terms.deadline()) {
        stop = terms.timeout();
      }
      if (stop != null) {
        record(stop);
        return stop(stop);
      }
      if (!busy) {
        return lose();
      }
      onTick.run();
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
    boolean alive = claim.get().supervisor().isPresent();
    sawSupervisor |= alive;
    return alive;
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
    Set<Long> survivors = killAll();
    releaseOutput();
    return new Ending.Stopped(
        stop, survivors.isEmpty() ? Optional.empty() : Optional.of(Reaper.describe(survivors)));
  }

  private Ending lose() throws IOException, InterruptedException {
    if (Claim.read(files).isEmpty()) {
      throw new IOException(
          "its supervisor could not create its named pipes, or %s. The worker's folder needs room, on a file system that has named pipes."
              .formatted(files.claim()));
    }
    // Whatever is left must not run beside a retry.
    warnOf(killAll());
    return new Ending.Lost();
  }

  private Set<Long> killAll() throws IOException, InterruptedException {
    return Reaper.end(
        new Reaper.Quarry() {
          @Override
          public Set<Long> find() throws IOException, InterruptedException {
            Optional<Claim> claim = Claim.read(files);
            return claim.isPresent() ? processes.all(claim.get(), sawSupervisor) : Set.of();
          }

          @Override
          public boolean mayStartMore() throws IOException {
            return isSupervisorBusy()
                && Claim.read(files).filter(claim -> claim.exitCode().isPresent()).isEmpty();
          }
        },
        terms.account(),
        terms.grace());
  }

  /**
   * After the last command has exited: deals with what it left in the background, and names what it
   * had to stop.
   */
  private Optional<String> tidyUp(Claim claim) throws IOException, InterruptedException {
    // A supervisor cannot see what another account has left.
    if (!claim.leftovers() && terms.account().isEmpty() && awaitOutput(1)) {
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
        warnOf(Reaper.end(() -> processes.leftovers(claim), terms.account(), terms.grace()));
      }
    }
    releaseOutput();
    return stopped;
  }

  /** A process that lives on may hold the output pipe for ever, so the copying is cut short. */
  private void releaseOutput() throws IOException, InterruptedException {
    if (!awaitOutput(LINGER_TICKS)) {
      Claim.read(files)
          .flatMap(Claim::supervisor)
          .ifPresent(
              supervisor -> {
                supervisor.children().forEach(ProcessHandle::destroyForcibly);
                supervisor.destroyForcibly();
              });
      awaitOutput(LINGER_TICKS);
    }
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

  private void warnOf(Set<Long> survivors) {
    if (!survivors.isEmpty()) {
      warnings.accept("These processes could not be stopped: " + Reaper.describe(survivors) + ".");
    }
  }

  private void wakeOn(CompletableFuture<?> event) {
    var unused = event.thenRun(wakeUp::release);
  }

  private void pause() throws InterruptedException {
    boolean unused = wakeUp.tryAcquire(TICK_MILLIS, TimeUnit.MILLISECONDS);
  }
}
