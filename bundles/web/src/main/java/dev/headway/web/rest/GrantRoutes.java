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
            (call, none) ->
                grants.setProxyUser(call.caller(), call.project(), call.text("name"), true));
    routes
        .add(
            "DELETE /projects/{project}/proxy-users/{name}",
            "removeProxyUser",
            "Removes a proxy user. Needs ADMIN.")
        .does(
            (call, none) ->
                grants.setProxyUser(call.caller(), call.project(), call.text("name"), false));
    routes
        .add(
            "PUT /projects/{project}/trust",
            "trustProject",
            "Runs the project's jobs without confinement, so that they can do all that the server can. For admins of the server.")
        .does((call, none) -> grants.setTrusted(call.caller(), call.project(), true));
    routes
        .add(
            "DELETE /projects/{project}/trust",
            "distrustProject",
            "Confines the project's jobs again, from their next attempts. For admins of the server.")
        .does((call, none) -> grants.setTrusted(call.caller(), call.project(), false));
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
            (call, body) ->
                grants.set(
                    call.caller(),
                    call.project(),
                    kind,
                    call.text("name"),
                    Set.copyOf(body.rights()),
                    body.mustBeNew().orElse(false)
                        ? GrantService.Expecting.NONE
                        : GrantService.Expecting.EITHER));
    routes
        .add(
            "DELETE " + path,
            "revokeFrom" + word,
            "Removes the grant of a " + noun + ". Needs ADMIN.")
        .does(
            (call, none) ->
                grants.set(
                    call.caller(),
                    call.project(),
                    kind,
                    call.text("name"),
                    Set.of(),
                    GrantService.Expecting.ONE));
  }
}
