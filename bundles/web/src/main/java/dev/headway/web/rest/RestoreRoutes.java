package dev.headway.web.rest;

import dev.headway.api.cluster.Doubt;
import dev.headway.api.cluster.Restore;
import dev.headway.api.cluster.RestoreDecision;
import dev.headway.api.json.UnsetValues;
import dev.headway.application.ProjectService;
import dev.headway.application.RestoreService;
import dev.headway.auth.access.Caller;
import dev.headway.internal.cluster.Restoration;
import dev.headway.web.rest.route.Routes;
import java.util.List;
import java.util.OptionalLong;

/** The routes for the hold after a restore. */
record RestoreRoutes(RestoreService restoreService, ProjectService projects) {
  private static final String ADMINS = " For admins of the server.";

  void addTo(Routes routes) {
    routes
        .add(
            "GET /restore",
            "getRestore",
            "Whether the server is held after a restore, and which work may already have run."
                + ADMINS)
        .answers(Restore.class, (invocation, none) -> restore(invocation.caller()));
    routes
        .add(
            "POST /restore/rerun",
            "rerunAfterRestore",
            "Lets work that may already have run be run again when the hold ends." + ADMINS)
        .taking(RestoreDecision.class)
        .answers(
            Restore.class,
            (invocation, body) -> decide(invocation.caller(), Restoration.Decision.RERUN, body));
    routes
        .add(
            "POST /restore/abandon",
            "abandonAfterRestore",
            "Kills the runs, skips the ticks and cancels the backfills that are in doubt." + ADMINS)
        .taking(RestoreDecision.class)
        .answers(
            Restore.class,
            (invocation, body) -> decide(invocation.caller(), Restoration.Decision.ABANDON, body));
  }

  private Restore decide(Caller caller, Restoration.Decision decision, RestoreDecision body) {
    restoreService.decide(
        caller, decision, body.items().orElse(List.of()), body.all().orElse(false));
    return restore(caller);
  }

  private Restore restore(Caller caller) {
    List<Doubt> items =
        restoreService.inDoubtWork(caller).stream()
            .map(
                doubt ->
                    new Doubt(
                        doubt.id(),
                        projects.nameOf(doubt.projectId()).orElse(""),
                        doubt.flow(),
                        doubt.work(),
                        doubt.willRerun()))
            .toList();
    OptionalLong time = restoreService.backupTime();
    return new Restore(time.isPresent(), UnsetValues.time(time.orElse(-1)), items);
  }
}
