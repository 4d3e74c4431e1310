package dev.headway.web.rest;

import dev.headway.api.user.HandOver;
import dev.headway.api.user.OwnedWork;
import dev.headway.api.user.OwnedWorkList;
import dev.headway.application.OwnershipService;
import dev.headway.web.rest.route.Routes;
import java.util.List;

/** What runs in a user's name, and handing it over. */
record OwnershipRoutes(OwnershipService succession) {

  void addTo(Routes routes) {
    routes
        .add(
            "GET /users/{user}/work",
            "listWorkOfUser",
            "The schedules and unfinished backfills that run as a user, who may be gone. For that user, and admins of the server.")
        .answers(
            OwnedWorkList.class,
            (call, none) ->
                new OwnedWorkList(toJson(succession.of(call.caller(), call.text("user")))));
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
                    toJson(
                        succession.handOver(
                            call.caller(), call.text("user"), body.to(), body.project()))));
  }

  static List<OwnedWork> toJson(List<OwnershipService.Work> all) {
    return all.stream()
        .map(
            work ->
                new OwnedWork(
                    work.project().name(), work.flow(), work.title(), work.user(), work.pause()))
        .toList();
  }
}
