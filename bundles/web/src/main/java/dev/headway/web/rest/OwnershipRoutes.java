package dev.headway.web.rest;

import dev.headway.api.schedule.ScheduleOwner;
import dev.headway.api.user.HandOver;
import dev.headway.api.user.OwnedWork;
import dev.headway.api.user.OwnedWorkList;
import dev.headway.application.OwnershipService;
import dev.headway.web.rest.route.Routes;
import java.util.List;

/** The routes that list the work that runs as a user, and transfer it. */
record OwnershipRoutes(OwnershipService ownership) {

  void addTo(Routes routes) {
    routes
        .add(
            "PUT /projects/{project}/flows/{flow}/schedules/{name}/owner",
            "setScheduleOwner",
            "Transfers one schedule to another user. For admins of the server; a project's admin can take it over.")
        .taking(ScheduleOwner.class)
        .does(
            (invocation, owner) ->
                ownership.handOverSchedule(
                    invocation.caller(),
                    invocation.project(),
                    invocation.text("flow"),
                    invocation.text("name"),
                    owner.user()));
    routes
        .add(
            "GET /users/{user}/work",
            "listWorkOfUser",
            "The schedules and unfinished backfills that run as a user, who may be gone. For that user, and admins of the server.")
        .answers(
            OwnedWorkList.class,
            (invocation, none) ->
                new OwnedWorkList(
                    toJson(ownership.of(invocation.caller(), invocation.text("user")))));
    routes
        .add(
            "POST /users/{user}/hand-over",
            "handOverWork",
            "Transfers a user's schedules and backfills to another user, and resumes those that were paused because of the previous owner. For admins of the server; a project's admin can take over those of that project.")
        .taking(HandOver.class)
        .answers(
            OwnedWorkList.class,
            (invocation, body) ->
                new OwnedWorkList(
                    toJson(
                        ownership.handOver(
                            invocation.caller(),
                            invocation.text("user"),
                            body.to(),
                            body.project()))));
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
