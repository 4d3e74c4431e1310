package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.auth.user.UserRegistry;
import dev.headway.core.RefusedException;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.project.ProjectRules;
import java.util.Set;
import java.util.TreeSet;

/** Manages a project's grants, its proxy users and whether it is trusted. */
public final class GrantService {
  /** Whether the caller expects the user or group to have a grant already. */
  public enum ExpectedGrant {
    NONE,
    ONE,
    EITHER
  }

  private final AccessControl access;
  private final AuditRecorder auditor;
  private final ProjectCatalog catalog;
  private final UserRegistry users;
  private final OwnershipService ownership;

  GrantService(
      AccessControl access,
      AuditRecorder auditor,
      ProjectCatalog catalog,
      UserRegistry users,
      OwnershipService ownership) {
    this.ownership = ownership;
    this.access = access;
    this.auditor = auditor;
    this.catalog = catalog;
    this.users = users;
  }

  /** Sets the rights of a user or a group. An empty set of rights removes the grant. */
  public void set(
      Caller caller,
      String projectName,
      ProjectRules.Grantee kind,
      String name,
      Set<Right> rights,
      ExpectedGrant expected) {
    Project project = access.project(caller, projectName, Right.ADMIN);
    if (!Right.OF_PROJECTS.containsAll(rights)) {
      throw RefusedException.invalid(
          "A project can grant only %s.".formatted(new TreeSet<>(Right.OF_PROJECTS)));
    }
    boolean needsUser =
        kind == ProjectRules.Grantee.USER
            && !rights.isEmpty()
            && !project.rules().users().containsKey(name);
    String grantee =
        needsUser
            ? users
                .find(name)
                .orElseThrow(
                    () -> RefusedException.notFound("There is no user named '%s'.".formatted(name)))
                .name()
            : NameCheck.check("A name", name);
    auditor.record(
        caller,
        project.id(),
        kind + "_PERMISSION",
        rights.isEmpty()
            ? "Removed the grant of " + grantee + "."
            : "Granted " + new TreeSet<>(rights) + " to " + grantee + ".",
        () ->
            catalog.changeRules(
                project,
                rules -> {
                  boolean exists = rules.grants(kind).containsKey(grantee);
                  if (exists && expected == ExpectedGrant.NONE) {
                    throw RefusedException.conflict(
                        "%s already has a grant on project %s.".formatted(grantee, project.name()));
                  }
                  if (!exists && expected == ExpectedGrant.ONE) {
                    throw RefusedException.notFound(
                        "%s has no grant on project %s.".formatted(grantee, project.name()));
                  }
                  return rules.withGrant(kind, grantee, rights);
                }));
    if (project.rules().grants(kind).containsKey(grantee)) {
      ownership.pauseOwnerless();
    }
  }

  public void setProxyUser(Caller caller, String projectName, String account, boolean isAllowed) {
    Project project = access.project(caller, projectName, Right.ADMIN);
    NameCheck.check("An account's name", account);
    User user = caller.user();
    if (isAllowed
        && !user.has(Right.ADMIN)
        && !user.name().equals(account)
        && !user.proxies().contains(account)) {
      throw RefusedException.forbidden("%s may not act as %s.".formatted(user.name(), account));
    }
    auditor.record(
        caller,
        project.id(),
        "PROXY_USER",
        (isAllowed ? "Added" : "Removed") + " the proxy user " + account + ".",
        () -> catalog.changeRules(project, rules -> rules.withProxyUser(account, isAllowed)));
  }

  /**
   * Only server admins may change this, and not the project's own admins, because a trusted job can
   * do everything that the server can.
   */
  public void setTrusted(Caller caller, String projectName, boolean isTrusted) {
    Project project = access.project(caller, projectName, Right.READ);
    access.require(caller, Right.ADMIN);
    auditor.record(
        caller,
        project.id(),
        "TRUST",
        isTrusted
            ? "Trusted the project: its jobs are not confined."
            : "Withdrew the trust: its jobs are confined.",
        () -> catalog.changeRules(project, rules -> rules.withTrust(isTrusted)));
  }

  /** Removes all of a user's grants, so that a later user of the same name inherits nothing. */
  void removeAllOf(Caller admin, String user) {
    catalog.list().stream()
        .filter(project -> project.rules().users().containsKey(user))
        .forEach(
            project ->
                set(
                    admin,
                    project.name(),
                    ProjectRules.Grantee.USER,
                    user,
                    Set.of(),
                    ExpectedGrant.EITHER));
  }
}
