package dev.headway.jobtracker.simulation;

import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.fake.FakeProcess;
import dev.headway.jobtracker.fake.FakeWorker;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A simulated machine: a worker, the jobs that run on it, and the faults injected into it. */
final class SimulatedMachine {
  private static final long REPLY_TIMEOUT_MILLIS = 6000;

  final FakeWorker worker;
  private final Random random;
  private final int failurePercent;
  private final UnreliableNetwork<Heartbeat> outgoing;
  private final UnreliableNetwork<HeartbeatReply> incoming;
  private long silentUntil;
  private long nextBeat;

  SimulatedMachine(String id, Random random, int networkFaultPercent, int failurePercent) {
    this.worker = new FakeWorker(id, 1 + random.nextInt(4));
    this.random = random;
    this.failurePercent = failurePercent;
    this.outgoing = new UnreliableNetwork<>(random, networkFaultPercent);
    this.incoming = new UnreliableNetwork<>(random, networkFaultPercent);
    worker.offer("command", "spark");
  }

  /** Advances the machine by one step. Processes keep running even while their worker is silent. */
  void step(long now) {
    boolean hasUpdates = false;
    for (FakeProcess process : worker.running()) {
      hasUpdates |= advance(process);
    }
    if (now < silentUntil) {
      return;
    }
    for (HeartbeatReply reply : incoming.receive(now)) {
      hasUpdates |= worker.execute(reply);
    }
    Invariants.require(
        !worker.isRefused(), "a worker that has no copy keeps its id", worker.identity());
    if (hasUpdates || now >= nextBeat) {
      outgoing.send(worker.heartbeat(), now);
      nextBeat = now + REPLY_TIMEOUT_MILLIS;
    }
  }

  private boolean advance(FakeProcess process) {
    int lines = Math.max(0, random.nextInt(7) - 3);
    for (int line = 0; line < lines; line++) {
      process.print("地理 é " + random.nextInt());
    }
    if (process.isKilling() && random.nextInt(3) == 0) {
      process.exit(Outcome.killed("It was killed."));
    } else if (random.nextInt(3) == 0) {
      process.exit(ownOutcome());
    }
    return lines > 0 || process.outcome().isPresent();
  }

  private Outcome ownOutcome() {
    if (random.nextInt(100) < failurePercent) {
      return Outcome.failed(1, "It exited with code 1.");
    }
    return Outcome.succeeded(
        0,
        random.nextInt(3) == 0
            ? Map.of()
            : random.nextBoolean()
                ? Map.of("verdict", "yes", "share", "0.5")
                : Map.of("verdict", "no", "share", "10.4"));
  }

  List<Heartbeat> arrivedHeartbeats(long now) {
    return outgoing.receive(now);
  }

  /**
   * A reply travels over its heartbeat's connection, so it is dropped if the worker's JVM has
   * restarted.
   */
  void send(Heartbeat asked, HeartbeatReply reply, long now) {
    if (asked.worker().equals(worker.identity())) {
      incoming.send(reply, now);
    }
  }

  void injectFault(long now, boolean mayBeFatal) {
    switch (random.nextInt(8)) {
      case 0, 1 -> {
        worker.restart();
        incoming.drop(reply -> true);
      }
      case 2 -> {
        worker.reboot(process -> random.nextBoolean());
        incoming.drop(reply -> true);
        // No connection survives a reboot, so heartbeats in transit are dropped too.
        outgoing.drop(heartbeat -> true);
      }
      case 3 -> worker.offer("command");
      case 4 -> worker.offer("command", "spark");
      case 5 -> silentUntil = mayBeFatal ? Long.MAX_VALUE : silentUntil;
      default ->
          silentUntil = Math.max(silentUntil, now + random.nextLong(2 * Simulation.EXPIRY_MILLIS));
    }
  }

  void disableFaults() {
    outgoing.disableFaults();
    incoming.disableFaults();
    worker.offer("command", "spark");
  }

  boolean isGone() {
    return silentUntil == Long.MAX_VALUE;
  }

  boolean isIdle(long now) {
    return isGone() || (now >= silentUntil && worker.isClean() && outgoing.isEmpty());
  }
}
