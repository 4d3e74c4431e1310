package dev.headway.jobtracker.fake;

import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.worker.Confinement;
import dev.headway.core.worker.Resources;
import dev.headway.core.worker.RunKey;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.JobTypeSource;
import dev.headway.internal.worker.LogPosition;
import dev.headway.internal.worker.Outcome;
import dev.headway.internal.worker.WorkerIdentity;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The worker's side of the heartbeat protocol, with no threads, files or processes. */
public final class FakeWorker {
  private final String id;
  private final int slots;
  private final Map<AttemptId, FakeProcess> claims = new LinkedHashMap<>();
  private final Map<RunKey, Optional<Duration>> directories = new LinkedHashMap<>();
  private Consumer<FakeProcess> onClaim = process -> {};
  private List<JobTypeDescription> types = List.of();
  private List<JobTypeSource> sources = List.of();
  private HeartbeatReply newest = new HeartbeatReply(0, 0, List.of());
  private long incarnation = 1;
  private long sequence;
  private int boot = 1;
  private boolean isUnconfirmed;
  private boolean isRefused;

  /**
   * Runs that are left out of the next heartbeat, because a real worker reports its runs only
   * periodically.
   */
  private final Set<RunKey> justTidied = new HashSet<>();

  private String host = "host";
  private Resources resources = Resources.UNKNOWN;
  private Map<String, String> bundles = Map.of();

  public FakeWorker(String id, int slots) {
    this.id = id;
    this.slots = slots;
    offer("command");
  }

  public void onClaim(Consumer<FakeProcess> listener) {
    onClaim = listener;
  }

  /** As on a real worker, {@code noop} is instant. */
  public void offer(String... names) {
    types =
        Stream.of(names)
            .map(name -> new JobTypeDescription(name, "", List.of(), name.equals("noop")))
            .toList();
  }

  public void setSources(JobTypeSource... given) {
    sources = List.of(given);
  }

  public FakeWorker withResources(long memory, String refusal, String... labels) {
    resources = new Resources(Set.of(labels), memory, memory, 1, 0, -1, -1, refusal);
    return this;
  }

  public void loseConfinement() {
    resources =
        new Resources(
            Set.of(),
            -1,
            -1,
            1,
            -1,
            -1,
            -1,
            null,
            new Confinement(Confinement.Kind.UNAVAILABLE, "It needs Linux."));
  }

  public WorkerIdentity identity() {
    return new WorkerIdentity(
        id, host, incarnation, "boot " + boot, host + " " + boot, isUnconfirmed);
  }

  public Heartbeat heartbeat() {
    if (isUnconfirmed) {
      return new Heartbeat(
          identity(),
          ++sequence,
          slots,
          types,
          List.of(),
          List.of(),
          List.of(),
          resources,
          bundles);
    }
    List<RunKey> held =
        directories.keySet().stream()
            .filter(run -> !justTidied.remove(run) && directories.get(run).isEmpty())
            .toList();
    return new Heartbeat(
        identity(),
        ++sequence,
        slots,
        types,
        sources,
        claims.values().stream().map(FakeProcess::report).toList(),
        held,
        directories.keySet().stream().map(RunKey::id).collect(Collectors.toSet()),
        resources,
        bundles);
  }

  /**
   * Executes the reply's actions. Returns false, and does nothing, if a newer reply has already
   * arrived.
   */
  public boolean execute(HeartbeatReply reply) {
    if (reply.epoch() < newest.epoch()
        || (reply.epoch() == newest.epoch() && reply.sequence() <= newest.sequence())) {
      return false;
    }
    newest = reply;
    reply.actions().forEach(this::act);
    return true;
  }

  private void act(Action action) {
    if (action instanceof Action.Confirmed) {
      isUnconfirmed = false;
    } else if (action instanceof Action.Superseded) {
      isRefused = true;
    } else if (action instanceof Action.Deploy deploy) {
      bundles = deploy.bundles();
    } else if (action instanceof Action.Launch launch) {
      claim(launch.attempt(), launch);
      directories.putIfAbsent(launch.attempt().run(), Optional.empty());
    } else if (action instanceof Action.Kill kill) {
      claim(kill.attempt(), null).kill();
    } else if (action instanceof Action.ContinueLog stored
        && claims.containsKey(stored.attempt())) {
      claims.get(stored.attempt()).continueLogAt(stored.position());
    } else if (action instanceof Action.SendBriefing brief && claims.containsKey(brief.attempt())) {
      claims.get(brief.attempt()).channel.receive(brief.briefing());
    } else if (action instanceof Action.DeletePlanFiles tidy) {
      justTidied.add(tidy.run());
    } else if (action instanceof Action.Release release) {
      claims.remove(release.attempt());
    } else if (action instanceof Action.CleanUp cleanUp) {
      directories.put(cleanUp.run(), Optional.of(cleanUp.delay()));
    }
  }

  private FakeProcess claim(AttemptId attempt, Action.@Nullable Launch launch) {
    if (!claims.containsKey(attempt)) {
      claims.put(attempt, new FakeProcess(attempt, launch));
      onClaim.accept(claims.get(attempt));
    }
    return claims.get(attempt);
  }

  /**
   * Simulates a restart of the worker's JVM. Processes keep running, but everything learned from
   * the JobTracker is forgotten.
   */
  public void restart() {
    incarnation++;
    sequence = 0;
    newest = new HeartbeatReply(0, 0, List.of());
    claims.values().forEach(process -> process.continueLogAt(LogPosition.START));
    claims.values().forEach(process -> process.channel.reset());
  }

  /** Simulates a power cut. Processes die, and claim files that had not been synced are lost. */
  public void reboot(Predicate<FakeProcess> wasSynced) {
    boot++;
    isUnconfirmed = true;
    claims.values().removeIf(wasSynced.negate());
    running().forEach(process -> process.exit(Outcome.lost("Its process vanished.")));
    restart();
  }

  /**
   * Returns a worker booted from a copy of this one's disk, which therefore has none of its
   * processes.
   */
  public FakeWorker copyTo(String otherHost) {
    FakeWorker copy = new FakeWorker(id, slots).onHost(otherHost);
    copy.incarnation = incarnation;
    copy.boot = boot;
    copy.reboot(process -> false);
    return copy;
  }

  /**
   * Returns whether the JobTracker has replied that another process has this worker's id. The
   * worker then sends no more heartbeats.
   */
  public boolean isRefused() {
    return isRefused;
  }

  public List<FakeProcess> running() {
    return claims.values().stream().filter(process -> process.outcome().isEmpty()).toList();
  }

  /**
   * Returns, for each run that this worker has worked on, how long it was told to keep the
   * directory.
   */
  public Map<RunKey, Optional<Duration>> directories() {
    return directories;
  }

  /** Returns whether every attempt has been released and every directory scheduled for deletion. */
  public boolean isClean() {
    return claims.isEmpty() && directories.values().stream().allMatch(Optional::isPresent);
  }

  public FakeWorker onHost(String name) {
    host = name;
    return this;
  }
}
