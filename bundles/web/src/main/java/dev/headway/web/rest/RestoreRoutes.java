package dev.headway.web.rest;

import dev.headway.core.cluster.Restoration;
import dev.headway.web.action.Projects;
import dev.headway.web.action.Restoring;
import dev.headway.web.login.Caller;
import dev.headway.web.rest.json.About;
import dev.headway.web.rest.route.Routes;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The hold after a restore. */
record RestoreRoutes(Restoring restoring, Projects projects) {
  private static final String ADMINS = " For admins of the server.";

  record Restore(
      @About("While it is, no job starts and no schedule ticks.") boolean isHeld,
      @About("The last time of which the backup knows.") Optional<Instant> backupTime,
      @About("What would start, though it may have run since then.") List<Doubt> items) {}

  record Doubt(
      @About("Such as run:12, schedule:3 or backfill:1.") String id,
      String project,
      String flow,
      @About("A sentence on what would run.") String work,
      @About("Whether an admin has chosen that.") boolean willRerun) {}

  record RestoreDecision(
      @About("By their ids. The server stays held.") Optional<List<String>> items,
      @About("True for all that is undecided. That ends the hold.") Optional<Boolean> all) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET /restore",
            "getRestore",
            "Whether the server is held after a restore, and what is in doubt." + ADMINS)
        .answers(Restore.class, (call, none) -> restore(call.caller()));
    routes
        .add(
            "POST /restore/rerun",
            "rerunAfterRestore",
            "Lets what is in doubt run when the hold ends." + ADMINS)
        .taking(RestoreDecision.class)
        .answers(
            Restore.class, (call, body) -> decide(call.caller(), Restoration.Decision.RERUN, body));
    routes
        .add(
            "POST /restore/abandon",
            "abandonAfterRestore",
            "Kills the runs, skips the ticks and cancels the backfills that are in doubt." + ADMINS)
        .taking(RestoreDecision.class)
        .answers(
            Restore.class,
            (call, body) -> decide(call.caller(), Restoration.Decision.ABANDON, body));
  }

  private Restore decide(Caller caller, Restoration.Decision decision, RestoreDecision body) {
    restoring.decide(caller, decision, body.items().orElse(List.of()), body.all().orElse(false));
    return restore(caller);
  }

  private Restore restore(Caller caller) {
    List<Doubt> items =
        restoring.doubts(caller).stream()
            .map(
                doubt ->
                    new Doubt(
                        doubt.id(),
                        projects.nameOf(doubt.projectId()).orElse(""),
                        doubt.flow(),
                        doubt.work(),
                        doubt.willRerun()))
            .toList();
    OptionalLong time = restoring.backupTime();
    return new Restore(time.isPresent(), Unset.time(time.orElse(-1)), items);
  }
}
