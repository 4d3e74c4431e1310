package dev.headway.jobtracker.run;

import dev.headway.core.run.Status;
import dev.headway.internal.run.FailureAction;
import dev.headway.internal.worker.Outcome;
import dev.headway.jobtracker.graph.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The state machine of a run. A transition takes one event, changes the run's jobs and returns the
 * effects that the caller must execute. It accesses no clock, store or worker.
 */
public final class Transition {
  private final Run run;
  private final long now;
  private final List<Effect> effects = new ArrayList<>();

  /**
   * The nodes that are ready to start, and the flows that are ready to end. A work list is used
   * because recursion would overflow the stack on a long chain.
   */
  private final Deque<JobState> due = new ArrayDeque<>();

  /**
   * The nodes whose conditions cannot be evaluated, with the reasons. They fail only once no other
   * node is due, so that the order of names does not decide which nodes the failure stops.
   */
  private final Map<JobState, String> conditionErrors = new LinkedHashMap<>();

  /**
   * Whether the run has lost its directory and can start nothing more, whatever its failure action.
   */
  private boolean hasLostDirectory;

  private Transition(Run run, long now) {
    this.run = run;
    this.now = now;
  }

  /** The run was accepted. It waits until it may {@link #begin}. */
  public static List<Effect> accept(Run run, long now) {
    return new Transition(run, now).process(Transition::disable);
  }

  public static List<Effect> begin(Run run, long now) {
    return new Transition(run, now)
        .process(transition -> transition.open(run.top(), Status.PREPARING));
  }

  /**
   * A job is waiting for the run that this run is pipelined behind. That does not count as
   * preparation, so the run becomes RUNNING.
   */
  public static List<Effect> waitInPipeline(Run run, long now) {
    return new Transition(run, now).process(Transition::startRun);
  }

  /** A queued job was given a slot. */
  public static List<Effect> start(Run run, JobState job, long now) {
    return new Transition(run, now).process(transition -> transition.start(job));
  }

  /** A job's attempt ended. The policy supplier is called only if the attempt did not succeed. */
  public static List<Effect> finish(
      Run run, JobState job, Outcome outcome, Supplier<FailurePolicy> policy, long now) {
    return new Transition(run, now).process(transition -> transition.finish(job, outcome, policy));
  }

  /**
   * A queued job cannot be started, and fails. It is not retried, because a retry would only wait
   * as long again.
   */
  public static List<Effect> failQueued(
      Run run, JobState job, String reason, Supplier<FailurePolicy> policy, long now) {
    return new Transition(run, now)
        .process(
            transition -> {
              transition.dequeue(job);
              transition.fail(job, Outcome.failed(null, reason), policy.get().withoutRetries());
            });
  }

  /**
   * The run's directory is gone with the files that its jobs had written, so the run fails at once,
   * regardless of its jobs' retries.
   */
  public static List<Effect> failForLostDirectory(Run run, Outcome loss, String reason, long now) {
    return new Transition(run, now)
        .process(transition -> transition.failForLostDirectory(loss, reason));
  }

  /** The run is cancelled. */
  public static List<Effect> cancel(Run run, String reason, long now) {
    return new Transition(run, now).process(transition -> transition.killRun(reason));
  }

  /**
   * An SLA rule kills a job, or all jobs of a flow. Unlike a job that a user kills, such a job can
   * still use its retries.
   */
  public static List<Effect> killForSla(Run run, JobState late, String reason, long now) {
    return new Transition(run, now)
        .process(
            transition -> {
              if (late.node.isTop()) {
                transition.killRun(reason);
              }
              for (JobState job : late.node.isFlow() ? run.jobs() : List.of(late)) {
                if (job.status == Status.RUNNING
                    && !job.node.isFlow()
                    && (job == late || job.node.embeddingFlows().contains(late.node))) {
                  run.recordSlaKill(job);
                  transition.set(job, Status.KILLING, reason);
                }
              }
            });
  }

  static List<Effect> pause(Run run, String reason, long now) {
    return new Transition(run, now).process(transition -> transition.setPause(reason));
  }

  static List<Effect> resume(Run run, long now) {
    return new Transition(run, now)
        .process(
            transition -> {
              transition.setPause(null);
              transition.findDue();
            });
  }

  /** One job is killed. */
  public static List<Effect> kill(Run run, JobState job, String reason, long now) {
    return new Transition(run, now)
        .process(
            transition -> {
              if (job.status == Status.QUEUED) {
                transition.dequeue(job);
                transition.endUnsuccessfully(job, Status.KILLED, reason);
              } else if (job.status == Status.RUNNING) {
                transition.set(job, Status.KILLING, reason);
              }
            });
  }

  /** A user marks a queued job as succeeded. */
  static List<Effect> markSucceeded(Run run, JobState job, String reason, long now) {
    return new Transition(run, now)
        .process(
            transition -> {
              transition.dequeue(job);
              transition.end(job, Status.SUCCEEDED, false, reason);
            });
  }

  /** A user resets nodes that have ended, so that the run continues. */
  static List<Effect> reopen(Run run, Consumer<RunReopener> change, long now) {
    return new Transition(run, now)
        .process(
            transition -> {
              transition.setPause(null);
              change.accept(new RunReopener(run, now, transition.effects));
              transition.findDue();
            });
  }

  private List<Effect> process(Consumer<Transition> event) {
    event.accept(this);
    while (!due.isEmpty() && !run.isPaused()) {
      startOrEnd(due.poll());
      if (due.isEmpty() && !conditionErrors.isEmpty()) {
        failConditionErrors();
      }
    }
    return effects;
  }

  /**
   * Recomputes the due nodes. They follow from the statuses alone, so a pause needs to store
   * nothing else.
   */
  private void findDue() {
    due.clear();
    for (JobState job : run.jobs()) {
      if (job.isOpenFlow()
          ? job.unfinishedNodes == 0
          : job.isPending()
              && job.unfinishedParents == 0
              && !job.node.isTop()
              && run.job(job.node.flow()).isOpenFlow()) {
        due.add(job);
      }
    }
  }

  private void setPause(@Nullable String reason) {
    if (run.isPaused() != (reason != null)) {
      run.pauseReason = reason;
      effects.add(new Effect.Paused(run.status()));
    }
  }

  private void disable() {
    for (String nestedId : run.submission().options().disabled()) {
      run.graph().find(nestedId).ifPresent(node -> set(run.job(node), Status.DISABLED, null));
    }
  }

  private void start(JobState job) {
    startRun();
    job.startTime = now;
    set(job, Status.RUNNING, null);
  }

  private void startRun() {
    if (run.top().status == Status.PREPARING) {
      run.top().startTime = now;
      set(run.top(), Status.RUNNING, null);
    }
  }

  /** Dequeues a job that is about to end without having had a slot. */
  private void dequeue(JobState job) {
    effects.add(new Effect.Dequeue(job));
    startRun();
  }

  private void finish(JobState job, Outcome outcome, Supplier<FailurePolicy> policy) {
    if (outcome.kind() == Outcome.Kind.SUCCEEDED) {
      // The job succeeds even if a kill was on its way: the work is done, and a retry of the run
      // must not repeat it.
      job.outputs = outcome.outputs();
      end(job, Status.SUCCEEDED, false, outcome.reason());
    } else if (run.wasKilledBySla(job) && policy.get().hasRetryFor(job) && !isStopping()) {
      retry(job, outcome, policy.get().delayBeforeRetry(run, job));
    } else if (outcome.kind() == Outcome.Kind.KILLED && job.status == Status.KILLING) {
      // KILLED means that the processes are gone. That is unknown for a lost attempt, which
      // therefore fails instead.
      endUnsuccessfully(job, Status.KILLED, outcome.reason());
    } else {
      fail(job, outcome, policy.get());
    }
  }

  private void fail(JobState job, Outcome outcome, FailurePolicy policy) {
    if (outcome.kind() == Outcome.Kind.LOST
        && policy.allowsFreeRerun(job)
        && !isStopping()
        && job.status != Status.KILLING) {
      job.freeAttempts++;
      retry(job, outcome, 0);
    } else if (policy.succeedOnFailure()) {
      end(job, Status.FAILED_SUCCEEDED, false, outcome.reason());
    } else if (policy.hasRetryFor(job) && !isStopping() && job.status != Status.KILLING) {
      retry(job, outcome, policy.delayBeforeRetry(run, job));
    } else {
      job.wasLost = outcome.kind() == Outcome.Kind.LOST;
      endUnsuccessfully(job, Status.FAILED, outcome.reason());
    }
  }

  private void retry(JobState job, Outcome outcome, long backoffMillis) {
    job.attempt++;
    job.startTime = JobState.UNSET;
    job.dueTime = now + backoffMillis;
    if (run.isPaused()) {
      set(job, Status.READY, outcome.reason());
    } else {
      enqueue(job, outcome.reason());
    }
  }

  private void endUnsuccessfully(JobState job, Status status, @Nullable String reason) {
    boolean failsRun =
        !FailureRules.letsRunContinue(job.node)
            && (status == Status.FAILED || run.top().status != Status.KILLING);
    if (failsRun) {
      markFlowsFailed(job.node, FailureRules.describeFailure(job.node, status) + ".");
    }
    end(job, status, true, reason);
    if (failsRun) {
      killRunIfConfigured(job);
    }
  }

  private void failConditionErrors() {
    startRun();
    conditionErrors.forEach(
        (job, reason) -> {
          // No process ran, so this costs the job none of its retries.
          job.freeAttempts++;
          markFlowsFailed(job.node, FailureRules.describeFailure(job.node, Status.FAILED) + ".");
          end(job, Status.FAILED, true, reason);
        });
    killRunIfConfigured(conditionErrors.keySet().iterator().next());
    conditionErrors.clear();
  }

  private void killRunIfConfigured(JobState failed) {
    if (failureAction() == FailureAction.CANCEL_ALL) {
      killRun(
          FailureRules.describeFailure(failed.node, failed.status)
              + ", and under cancelImmediately that stops the run.");
    }
  }

  private void markFlowsFailed(Node failed, String reason) {
    for (Node node = failed; !node.isTop(); node = node.flow()) {
      JobState flow = run.job(node.flow());
      if (flow.status == Status.RUNNING) {
        set(flow, Status.FAILED_FINISHING, reason);
      }
    }
  }

  private void failForLostDirectory(Outcome loss, String reason) {
    hasLostDirectory = true;
    setPause(null);
    run.jobs().stream()
        .filter(JobState::isOpenFlow)
        .forEach(flow -> set(flow, Status.FAILED_FINISHING, reason));
    for (JobState job : run.jobs().stream().filter(JobState::isActive).toList()) {
      boolean isQueued = job.status == Status.QUEUED;
      if (isQueued) {
        effects.add(new Effect.Dequeue(job));
      }
      job.wasLost = true;
      end(job, Status.FAILED, true, isQueued ? reason : loss.reason());
    }
    findDue();
  }

  private void killRun(String reason) {
    if (run.top().status == Status.KILLING) {
      return;
    }
    boolean wasPausedOrWaiting = run.isPaused() || run.isWaitingToBegin();
    run.pauseReason = null;
    set(run.top(), Status.KILLING, reason);
    for (JobState job : run.jobs()) {
      if (job.status == Status.RUNNING) {
        set(job, Status.KILLING, reason);
      } else if (job.status == Status.QUEUED) {
        effects.add(new Effect.Dequeue(job));
        end(job, Status.KILLED, true, reason);
      }
    }
    if (wasPausedOrWaiting) {
      findDue();
    }
  }

  private void startOrEnd(JobState job) {
    if (!job.isPending()) {
      close(job);
      return;
    }
    StartDecision decision = StartDecision.of(run, job, isStopping());
    if (decision instanceof StartDecision.DoNotRun doNotRun) {
      end(job, doNotRun.status(), doNotRun.carriesFailure(), doNotRun.reason());
    } else if (decision instanceof StartDecision.Fail fail) {
      conditionErrors.put(job, fail.reason());
    } else if (job.node.isFlow()) {
      job.startTime = now;
      open(job, Status.RUNNING);
    } else {
      enqueue(job, null);
    }
  }

  private void enqueue(JobState job, @Nullable String reason) {
    job.dueTime = Math.max(job.dueTime, now);
    set(job, Status.QUEUED, reason);
    effects.add(new Effect.Enqueue(job));
  }

  private void open(JobState flow, Status status) {
    set(flow, status, null);
    flow.node.nodes().stream()
        .map(run::job)
        .filter(job -> job.isPending() && job.unfinishedParents == 0)
        .forEach(due::add);
    if (flow.unfinishedNodes == 0) {
      due.add(flow);
    }
  }

  /** Ends a flow whose nodes have all ended. */
  private void close(JobState flow) {
    FlowEnding ending = FlowEnding.of(run, flow);
    if (!ending.carriesFailure()) {
      Map<String, String> outputs = new HashMap<>();
      FlowEnding.endNodes(run, flow).forEach(job -> outputs.putAll(job.outputs));
      flow.outputs = outputs;
    }
    end(flow, ending.status(), ending.carriesFailure(), ending.reason());
  }

  private void end(JobState job, Status status, boolean carriesFailure, @Nullable String reason) {
    job.startTime = job.startTime == JobState.UNSET ? now : job.startTime;
    job.endTime = now;
    job.carriesFailure = carriesFailure;
    set(job, status, reason);
    if (job.node.isTop()) {
      return;
    }
    for (Node node : job.node.children()) {
      JobState child = run.job(node);
      // After a retry, a child that handled the earlier failure has already run.
      if (--child.unfinishedParents == 0 && child.isPending()) {
        due.add(child);
      }
    }
    JobState flow = run.job(job.node.flow());
    if (--flow.unfinishedNodes == 0) {
      due.add(flow);
    }
  }

  private void set(JobState job, Status status, @Nullable String reason) {
    if (job.status.isFinal()) {
      throw new IllegalStateException(
          "%s is %s, which is final, and cannot become %s."
              .formatted(job.node.nestedId(), job.status, status));
    }
    effects.add(job.changeStatus(status, reason));
  }

  private boolean isStopping() {
    Status status = run.top().status;
    return hasLostDirectory
        || status == Status.KILLING
        || (status == Status.FAILED_FINISHING
            && failureAction() == FailureAction.FINISH_CURRENTLY_RUNNING);
  }

  private FailureAction failureAction() {
    return run.submission().options().failureAction();
  }
}
