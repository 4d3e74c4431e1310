package dev.headway.web.rest;

import dev.headway.web.action.Succession;
import dev.headway.web.rest.json.About;
import dev.headway.web.rest.route.Routes;
import java.util.List;
import java.util.Optional;

/** What runs in a user's name, and handing it over. */
record SuccessionRoutes(Succession succession) {
  record OwnedWork(
      String project,
      String flow,
      @About("Such as \"the schedule 'default'\" or \"backfill 3\".") String title,
      String user,
      @About("Why it is paused, if its user is gone or has lost the right.")
          Optional<String> pause) {
    static List<OwnedWork> of(List<Succession.Work> all) {
      return all.stream()
          .map(
              work ->
                  new OwnedWork(
                      work.project().name(), work.flow(), work.title(), work.user(), work.pause()))
          .toList();
    }
  }

  record OwnedWorkList(List<OwnedWork> items) {}

  record HandOver(
      @About("A user who has the rights that they need.") String to,
      @About("Only those of this project.") Optional<String> project) {}

  void addTo(Routes routes) {
    routes
        .add(
            "GET /users/{user}/work",
            "listWorkOfUser",
            "The schedules and unfinished backfills that run as a user, who may be gone. For that user, and admins of the server.")
        .answers(
            OwnedWorkList.class,
            (call, none) ->
                new OwnedWorkList(OwnedWork.of(succession.of(call.caller(), call.text("user")))));
    routes
        .add(
            "POST /users/{user}/hand-over",
            "handOverWork",
            "Gives them to another user, and resumes those that were paused for want of theirs. For admins of the server; a project's admin can take over that project's.")
        .taking(HandOver.class)
        .answers(
            OwnedWorkList.class,
            (call, body) ->
                new OwnedWorkList(
                    OwnedWork.of(
                        succession.handOver(
                            call.caller(), call.text("user"), body.to(), body.project()))));
  }
}
