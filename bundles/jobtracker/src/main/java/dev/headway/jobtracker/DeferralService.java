package dev.headway.jobtracker;

import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.jobtype.Deferral;
import dev.headway.internal.run.RunEvent;
import dev.headway.internal.store.ProjectStore;
import dev.headway.internal.store.RunStore;
import dev.headway.internal.tracker.Deferrals;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import dev.headway.internal.worker.AttemptId;
import dev.headway.jobtracker.deferral.Approvals;
import dev.headway.jobtracker.deferral.DeferralCoordinator;
import dev.headway.jobtracker.deferral.FlowCalls;
import dev.headway.jobtracker.properties.ProjectStateCache;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives other bundles access to the deferred jobs. It also starts the runs that jobs call and
 * notifies approvers, on a thread that exists only while it has such work.
 */
@Component(immediate = true, service = Deferrals.class)
public final class DeferralService implements Deferrals, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DeferralService.class);
  private static final long RETRY_DELAY_MILLIS = 1000;

  private final JobTracker tracker;
  private final CallPreparation calls;
  private final ApproverLookup approvers;
  private final JobSubmissionProtocol.Subscription events;
  private final AtomicBoolean isScheduled = new AtomicBoolean();
  private final ScheduledThreadPoolExecutor executor =
      new ScheduledThreadPoolExecutor(
          1, work -> new Thread(work, "deferrals"), new ThreadPoolExecutor.DiscardPolicy());

  @Activate
  public DeferralService(
      @Reference(target = Settings.TRACKER) Settings settings,
      @Reference JobTracker tracker,
      @Reference ProjectStore projects,
      @Reference RunStore runs,
      @Reference ProjectStateCache projectState) {
    this.tracker = tracker;
    this.calls = new CallPreparation(tracker, projects, runs, projectState, settings.durable());
    this.approvers = new ApproverLookup(settings, projects, projectState);
    executor.setKeepAliveTime(1, TimeUnit.MINUTES);
    executor.allowCoreThreadTimeOut(true);
    executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    this.events =
        tracker.subscribe(
            event -> {
              if (event instanceof RunEvent.JobDeferred) {
                schedule(0);
              }
            });
    // The JobTracker may have loaded deferred jobs before the subscription began.
    schedule(0);
  }

  private void schedule(long delayMillis) {
    if (isScheduled.compareAndSet(false, true)) {
      var unused = executor.schedule(this::prepareAll, delayMillis, TimeUnit.MILLISECONDS);
    }
  }

  private void prepareAll() {
    isScheduled.set(false);
    retryingIfUnavailable(
        () ->
            tracker
                .loop()
                .call(state -> state.deferrals().unprepared())
                .forEach(job -> retryingIfUnavailable(() -> prepare(job))));
  }

  /**
   * The store or a user directory may be away. The job stays unprepared, so a later pass finds it
   * again.
   */
  private void retryingIfUnavailable(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      if (!(e instanceof RefusedException)) {
        LOG.error("A deferred job could not be prepared. The server will try again.", e);
      }
      schedule(RETRY_DELAY_MILLIS);
    }
  }

  private void prepare(DeferralCoordinator.Unprepared job) {
    Deferral.FlowCall call = job.work().call();
    if (call != null) {
      Supplier<FlowCalls.Callee> callee = callee(job, call);
      tracker.loop().run(state -> state.deferrals().calls().start(job.attempt(), callee));
    } else {
      Approvals.Recipients recipients =
          approvers.recipients(job, requireNonNull(job.work().approval()));
      tracker
          .loop()
          .run(state -> state.deferrals().approvals().announce(job.attempt(), recipients));
    }
  }

  /**
   * A refusal is thrown by the result, so that the JobTracker makes it the reason for the job's
   * failure.
   */
  private Supplier<FlowCalls.Callee> callee(
      DeferralCoordinator.Unprepared job, Deferral.FlowCall call) {
    try {
      FlowCalls.Callee callee = calls.prepare(job, call);
      return () -> callee;
    } catch (RefusedException refusal) {
      if (refusal.kind() == RefusedException.Kind.UNAVAILABLE) {
        throw refusal;
      }
      return () -> {
        throw refusal;
      };
    }
  }

  @Override
  public List<PendingCondition> conditions() {
    return tracker.loop().call(state -> state.deferrals().conditions());
  }

  @Override
  public void report(Map<AttemptId, ConditionState> states) {
    tracker.loop().run(state -> states.forEach(state.deferrals()::report));
  }

  @Override
  public List<PendingApproval> approvals() {
    return tracker.loop().call(state -> state.deferrals().approvals().pending());
  }

  @Override
  public void decide(AttemptId attempt, Verdict verdict) {
    tracker.applyControl(state -> state.deferrals().approvals().decide(attempt, verdict));
  }

  @Override
  @Deactivate
  public void close() {
    events.close();
    executor.shutdown();
  }
}
