package dev.headway.web.rest;

import dev.headway.api.project.NewProject;
import dev.headway.api.project.ProjectJson;
import dev.headway.api.project.SecretJson;
import dev.headway.api.project.SecretValue;
import dev.headway.application.ProjectService;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.time.Instant;

/** Projects and their secrets. */
record ProjectRoutes(ProjectService projects) {

  record ProjectChange(String description) {}

  void addTo(Routes routes) {
    routes
        .add("GET /projects", "listProjects", "The projects that the caller may read, by name.")
        .taking(PageQuery.class)
        .lists(
            ProjectJson.class,
            (invocation, page) ->
                page.byName(
                    projects.readable(invocation.caller()).stream()
                        .map(project -> ProjectJson.of(project, invocation.caller().user())),
                    ProjectJson::name));
    routes
        .add("POST /projects", "createProject", "Creates a project. The caller becomes its admin.")
        .taking(NewProject.class)
        .creates(
            ProjectJson.class,
            (invocation, body) ->
                ProjectJson.of(
                    projects.create(invocation.caller(), body.name(), body.description()),
                    invocation.caller().user()));
    routes
        .add("GET /projects/{project}", "getProject", "A project, with its grants. Needs READ.")
        .answers(
            ProjectJson.class,
            (invocation, none) ->
                ProjectJson.of(
                    projects.get(invocation.caller(), invocation.project()),
                    invocation.caller().user()));
    routes
        .add(
            "PATCH /projects/{project}",
            "describeProject",
            "Changes a project's description. Needs WRITE.")
        .taking(ProjectChange.class)
        .answers(
            ProjectJson.class,
            (invocation, body) ->
                ProjectJson.of(
                    projects.describe(
                        invocation.caller(), invocation.project(), body.description()),
                    invocation.caller().user()));
    routes
        .add(
            "DELETE /projects/{project}",
            "deleteProject",
            "Deletes a project, which frees its name. Its unfinished runs continue, and its history is kept. Needs ADMIN.")
        .does((invocation, none) -> projects.delete(invocation.caller(), invocation.project()));
    routes
        .add(
            "GET /deleted-projects",
            "listDeletedProjects",
            "The deleted projects that the caller may purge, oldest first.")
        .taking(PageQuery.class)
        .lists(
            ProjectJson.class,
            (invocation, page) ->
                page.of(
                    projects.deleted(invocation.caller()).stream()
                        .filter(project -> project.id() > page.afterId(0))
                        .map(project -> ProjectJson.of(project, invocation.caller().user()))
                        .toList(),
                    ProjectJson::id));
    routes
        .add(
            "DELETE /deleted-projects/{id}",
            "purgeProject",
            "Erases a deleted project's versions, secrets, runs and logs. Needs ADMIN.")
        .does(
            (invocation, none) ->
                projects.purge(invocation.caller(), Long.toString(invocation.path().number("id"))));
    addSecrets(routes);
  }

  private void addSecrets(Routes routes) {
    routes
        .add(
            "GET /projects/{project}/secrets",
            "listSecrets",
            "The names of a project's secrets. No route gives their values. Needs READ.")
        .taking(PageQuery.class)
        .lists(
            SecretJson.class,
            (invocation, page) ->
                page.byName(
                    projects.secrets(invocation.caller(), invocation.project()).stream()
                        .map(
                            secret ->
                                new SecretJson(
                                    secret.name(),
                                    secret.setBy(),
                                    Instant.ofEpochMilli(secret.setTime()))),
                    SecretJson::name));
    routes
        .add(
            "PUT /projects/{project}/secrets/{name}",
            "setSecret",
            "Sets what jobs get for ${secret.NAME}. Needs WRITE.")
        .taking(SecretValue.class)
        .does(
            (invocation, body) ->
                projects.setSecret(
                    invocation.caller(),
                    invocation.project(),
                    invocation.text("name"),
                    body.value(),
                    body.mustBeNew().orElse(false)));
    routes
        .add(
            "DELETE /projects/{project}/secrets/{name}",
            "deleteSecret",
            "Deletes a secret. Needs WRITE.")
        .does(
            (invocation, none) ->
                projects.deleteSecret(
                    invocation.caller(), invocation.project(), invocation.text("name")));
  }
}
