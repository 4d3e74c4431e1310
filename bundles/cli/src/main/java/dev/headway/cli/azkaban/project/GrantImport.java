package dev.headway.cli.azkaban.project;

import dev.headway.api.project.Grant;
import dev.headway.api.user.UserJson;
import dev.headway.cli.azkaban.source.AzkabanJson;
import dev.headway.cli.azkaban.source.AzkabanProject;
import dev.headway.cli.client.ApiClient;
import dev.headway.cli.report.ImportReport;
import dev.headway.core.user.Right;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Copies a project's grants and proxy users.
 *
 * @param importer the user who is logged in to Headway
 */
record GrantImport(
    AzkabanProject source, ApiClient target, UserJson importer, ImportReport report) {

  /** Removes the grant and the proxy user that the importing user got by creating the project. */
  void removeCreator() throws InterruptedException {
    if (!report.isDryRun()) {
      target.send("DELETE", path("proxy-users", importer.name()));
    }
    if (!importer.rights().contains(Right.ADMIN)) {
      report.note(
          "%s becomes an admin of the project. Only an admin of the server can import without that grant."
              .formatted(importer.name()));
    } else if (!report.isDryRun()) {
      target.send("DELETE", path("users", importer.name()));
    }
  }

  void copy() throws InterruptedException {
    report.attempt("the grants of users", () -> copyGrants("user", "getPermissions"));
    report.attempt("the grants of groups", () -> copyGrants("group", "getGroupPermissions"));
    report.attempt(
        "the proxy users",
        () -> {
          for (String account : source.query("getProxyUsers", Map.of()).texts("proxyUsers")) {
            report.change(
                "the proxy user " + account,
                () -> target.send("PUT", path("proxy-users", account)));
          }
        });
  }

  private void copyGrants(String kind, String ajax) throws IOException, InterruptedException {
    for (AzkabanJson grant : source.query(ajax, Map.of()).list("permissions")) {
      String name = grant.text("username");
      String what = "the grant of " + kind + " " + name;
      // An importer who is not an admin of the server needs the grant that creating the project
      // gave.
      if (kind.equals("user")
          && name.equals(importer.name())
          && !importer.rights().contains(Right.ADMIN)) {
        continue;
      }
      report.attempt(
          what,
          () -> {
            if (report.isDryRun()
                && kind.equals("user")
                && importer.rights().contains(Right.ADMIN)) {
              target.get(ApiClient.path("users", name), UserJson.class);
            }
            Grant copy = new Grant(rights(grant, what), Optional.empty());
            report.change(what, () -> target.send("PUT", path(kind + "s", name), copy));
          });
    }
  }

  private List<Right> rights(AzkabanJson grant, String what) {
    List<Right> rights = new ArrayList<>();
    for (String name : grant.texts("permission")) {
      Right.named(name)
          .filter(Right.OF_PROJECTS::contains)
          .ifPresentOrElse(
              rights::add,
              () ->
                  report.note(
                      "%s is left out of %s, because it gives no right on a project."
                          .formatted(name, what)));
    }
    return rights;
  }

  private String path(String collection, String name) {
    return ApiClient.path("projects", source.name(), collection, name);
  }
}
