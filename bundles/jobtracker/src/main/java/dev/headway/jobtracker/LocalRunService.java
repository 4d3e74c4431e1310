package dev.headway.jobtracker;

import dev.headway.core.worker.TaskId;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Strictness;
import dev.headway.internal.tracker.LocalRuns;
import dev.headway.internal.tracker.Resumption;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptId;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.run.Run;
import java.util.Map;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Starts and drafts the runs of local commands. It is not activated on a server. */
@Component
public final class LocalRunService implements LocalRuns {

  private final JobTracker tracker;

  @Activate
  public LocalRunService(@Reference JobTracker tracker) {
    this.tracker = tracker;
  }

  @Override
  public long submit(Request request, Resumption resumption) {
    tracker.refuseIfShortOfDisk();
    CheckedRequest checked = check(request);
    // The nodes are disabled after the check, which would take the parameters that only they use
    // for mistakes.
    RunOptions options =
        checked
            .options()
            .withDisabled(
                Stream.concat(
                        checked.options().disabled().stream(),
                        resumption.skipped().keySet().stream())
                    .distinct()
                    .toList());
    return tracker
        .loop()
        .call(
            state ->
                state.submitLocal(
                    checked.graph(), options, request.user(), request.occasion(), resumption));
  }

  @Override
  public Action.Launch draftLaunch(Request request, Resumption resumption, String nestedId) {
    CheckedRequest checked = check(request);
    Run run =
        Run.draft(
            checked.graph(), checked.options(), request.user(), request.occasion(), resumption);
    Node node = checked.graph().find(nestedId).orElseThrow();
    return tracker
        .jobProperties()
        .prepareLaunch(
            new AttemptId(new TaskId(run.key(), node.index(), 0), 0),
            run,
            run.job(node),
            Action.RunFiles.FRESH,
            Map.of(),
            null)
        .get();
  }

  private CheckedRequest check(Request request) {
    return tracker.checkRequest(
        request.project(),
        request.flow(),
        request.options(),
        request.occasion(),
        Strictness.STRICT);
  }
}
