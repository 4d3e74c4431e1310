package dev.headway.web.rest;

import dev.headway.api.project.Grant;
import dev.headway.application.GrantService;
import dev.headway.internal.project.ProjectRules;
import dev.headway.web.rest.route.Routes;
import java.util.Locale;
import java.util.Set;

/**
 * The routes that change a project's grants, proxy users and trust. They are read as part of the
 * project.
 */
record GrantRoutes(GrantService grants) {

  void addTo(Routes routes) {
    addGrants(routes, ProjectRules.Grantee.USER, "User");
    addGrants(routes, ProjectRules.Grantee.GROUP, "Group");
    routes
        .add(
            "PUT /projects/{project}/proxy-users/{name}",
            "addProxyUser",
            "Lets the project's jobs act as an account that the caller may act as. Needs ADMIN.")
        .does(
            (invocation, none) ->
                grants.setProxyUser(
                    invocation.caller(), invocation.project(), invocation.text("name"), true));
    routes
        .add(
            "DELETE /projects/{project}/proxy-users/{name}",
            "removeProxyUser",
            "Removes a proxy user. Needs ADMIN.")
        .does(
            (invocation, none) ->
                grants.setProxyUser(
                    invocation.caller(), invocation.project(), invocation.text("name"), false));
    routes
        .add(
            "PUT /projects/{project}/trust",
            "trustProject",
            "Runs the project's jobs without confinement, so that they can do all that the server can. For admins of the server.")
        .does(
            (invocation, none) ->
                grants.setTrusted(invocation.caller(), invocation.project(), true));
    routes
        .add(
            "DELETE /projects/{project}/trust",
            "distrustProject",
            "Confines the project's jobs again, from their next attempts. For admins of the server.")
        .does(
            (invocation, none) ->
                grants.setTrusted(invocation.caller(), invocation.project(), false));
  }

  private void addGrants(Routes routes, ProjectRules.Grantee kind, String word) {
    String noun = word.toLowerCase(Locale.ROOT);
    String path = "/projects/{project}/" + noun + "s/{name}";
    routes
        .add(
            "PUT " + path,
            "grantTo" + word,
            "Sets the rights of a " + noun + " on a project. Needs ADMIN.")
        .taking(Grant.class)
        .does(
            (invocation, body) ->
                grants.set(
                    invocation.caller(),
                    invocation.project(),
                    kind,
                    invocation.text("name"),
                    Set.copyOf(body.rights()),
                    body.mustBeNew().orElse(false)
                        ? GrantService.ExpectedGrant.NONE
                        : GrantService.ExpectedGrant.EITHER));
    routes
        .add(
            "DELETE " + path,
            "revokeFrom" + word,
            "Removes the grant of a " + noun + ". Needs ADMIN.")
        .does(
            (invocation, none) ->
                grants.set(
                    invocation.caller(),
                    invocation.project(),
                    kind,
                    invocation.text("name"),
                    Set.of(),
                    GrantService.ExpectedGrant.ONE));
  }
}
