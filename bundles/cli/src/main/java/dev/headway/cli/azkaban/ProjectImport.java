package dev.headway.cli.azkaban;

import dev.headway.api.cluster.JobTypeJson;
import dev.headway.api.json.Json;
import dev.headway.api.project.FindingJson;
import dev.headway.api.project.FlowLock;
import dev.headway.api.project.Grant;
import dev.headway.api.project.JobOverride;
import dev.headway.api.project.NewProject;
import dev.headway.api.project.ProjectJson;
import dev.headway.api.project.VersionJson;
import dev.headway.api.schedule.ScheduleJson;
import dev.headway.api.schedule.ScheduleSetting;
import dev.headway.api.user.UserJson;
import dev.headway.cli.client.ApiClient;
import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.project.Finding;
import dev.headway.core.user.Right;
import dev.headway.internal.io.Hashes;
import dev.headway.internal.project.ProjectLimits;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.project.ProjectReport;
import dev.headway.internal.trigger.Timetable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Copies one project from Azkaban. A part that cannot be copied is reported, and the import
 * continues.
 */
record ProjectImport(
    AzkabanClient source,
    ApiClient target,
    ProjectReader reader,
    Timetable.Reader timetables,
    AzkabanJson listing,
    ZoneId zone,
    boolean isDryRun,
    Consumer<ReportLine> report) {
  /** One line of the report: a step that was done, or a problem. */
  record ReportLine(String project, boolean isProblem, String text) {}

  private interface Step {
    void run() throws IOException, InterruptedException;
  }

  private String name() {
    return listing.text("projectName");
  }

  private String path(Object... segments) {
    return ApiClient.path("projects", name()) + ApiClient.path(segments);
  }

  void copy() throws IOException, InterruptedException {
    if (attempt("the project", this::copyArchive)) {
      attempt("the grants", this::copyGrants);
      attempt(
          "the flows",
          () -> {
            for (AzkabanJson flow : queryManager("fetchprojectflows").list("flows")) {
              copyFlow(flow.text("flowId"));
            }
          });
    }
  }

  private boolean attempt(String what, Step step) throws IOException, InterruptedException {
    try {
      step.run();
      return true;
    } catch (RefusedException refusal) {
      problem("Could not copy " + what + ". " + refusal.getMessage());
      return false;
    }
  }

  private void problem(String text) {
    report.accept(new ReportLine(name(), true, text));
  }

  private void change(String what, Step step) throws IOException, InterruptedException {
    if (isDryRun || attempt(what, step)) {
      report.accept(
          new ReportLine(name(), false, (isDryRun ? "Would copy " : "Copied ") + what + "."));
    }
  }

  private AzkabanJson queryManager(String ajax, String... parameters) throws InterruptedException {
    return source.getAjax(
        "/manager",
        ajax,
        Stream.concat(Stream.of("project", name()), Stream.of(parameters)).toArray(String[]::new));
  }

  private void copyArchive() throws IOException, InterruptedException {
    Path zip = Files.createTempFile("headway-import-", ".zip");
    try {
      boolean hasZip = !queryManager("fetchprojectflows").list("flows").isEmpty();
      if (hasZip && !source.download(name(), zip)) {
        throw RefusedException.forbidden("Azkaban would not give its zip.");
      }
      boolean exists = target.find(path(), ProjectJson.class).isPresent();
      List<VersionJson> versions =
          exists ? target.list(path("versions"), VersionJson.class) : List.of();
      if (!exists && !isDryRun) {
        target.send("POST", "/projects", new NewProject(name(), "Imported from Azkaban."));
      }
      if (hasZip) {
        Set<String> reported = check(zip);
        String hash = Hashes.of(zip, Hashes.SHA_256);
        if (versions.stream().noneMatch(version -> version.sha256().equals(hash))) {
          if (exists && hasActiveSchedule()) {
            problem(
                "Azkaban has a zip that is not here. It is not copied, since the project's schedules have been resumed: upload it if it should replace this one.");
          } else {
            change("the zip", () -> upload(zip, reported));
          }
        }
      }
    } finally {
      Files.delete(zip);
    }
  }

  private boolean hasActiveSchedule() throws InterruptedException {
    return target
        .list("/schedules", ScheduleJson.class, Map.of("project", name()), Integer.MAX_VALUE)
        .stream()
        .anyMatch(schedule -> schedule.pause().isEmpty());
  }

  /**
   * Validates the zip locally, so that a dry run reports the same findings. Only the server knows
   * its limits, so those are checked by the upload. Returns the messages that were reported.
   */
  private Set<String> check(Path zip) throws IOException, InterruptedException {
    List<JobTypeDescription> types =
        target.list("/job-types", JobTypeJson.class).stream()
            .map(type -> new JobTypeDescription(type.name(), "", List.of()))
            .toList();
    ProjectReport found =
        reader.read(
            zip,
            types,
            Set.of(),
            new ProjectLimits(
                Long.MAX_VALUE,
                Long.MAX_VALUE,
                ProjectLimits.DEFAULT.maxCallbacks(),
                Integer.MAX_VALUE));
    found
        .findings()
        .forEach(
            finding ->
                report.accept(
                    new ReportLine(
                        name(),
                        finding.isError()
                            || finding.message().contains("not an installed job type"),
                        finding.toString())));
    if (found.hasErrors()) {
      throw RefusedException.invalid("It has errors.");
    }
    return found.findings().stream().map(Finding::message).collect(Collectors.toSet());
  }

  private void upload(Path zip, Set<String> reported) throws IOException, InterruptedException {
    try {
      target
          .uploadProject(
              path("versions") + ApiClient.query(Map.of("importedFromZone", zone.getId())), zip)
          .findings()
          .stream()
          .filter(finding -> !reported.contains(finding.message()))
          .forEach(finding -> report(finding, finding.file().equals("schedules")));
    } catch (ApiClient.InvalidProjectException refused) {
      refused.problem().findings().orElse(List.of()).forEach(finding -> report(finding, true));
      throw RefusedException.invalid(refused.problem().error());
    }
  }

  private void report(FindingJson finding, boolean isProblem) {
    report.accept(new ReportLine(name(), isProblem, finding.file() + ": " + finding.message()));
  }

  private void copyGrants() throws IOException, InterruptedException {
    for (String kind : List.of("user", "group")) {
      for (AzkabanJson grant :
          queryManager(kind.equals("user") ? "getPermissions" : "getGroupPermissions")
              .list("permissions")) {
        if (isDryRun
            && kind.equals("user")
            && target
                .find(ApiClient.path("users", grant.text("username")), UserJson.class)
                .isEmpty()) {
          problem(
              "Could not copy the grant of user %1$s. There is no user named '%1$s'."
                  .formatted(grant.text("username")));
          continue;
        }
        change(
            "the grant of " + kind + " " + grant.text("username"),
            () ->
                target.send(
                    "PUT",
                    path(kind + "s", grant.text("username")),
                    new Grant(
                        grant.texts("permission").stream()
                            .map(right -> Json.readValue("rights[]", right, Right.class))
                            .toList(),
                        Optional.empty())));
      }
    }
    for (String account : queryManager("getProxyUsers").texts("proxyUsers")) {
      change("the proxy user " + account, () -> target.send("PUT", path("proxy-users", account)));
    }
  }

  /**
   * The lock is copied last, and an existing lock is removed while the schedule is copied, because
   * a locked flow cannot be scheduled.
   */
  private void copyFlow(String flow) throws IOException, InterruptedException {
    attempt(
        "the overrides of " + flow,
        () -> copyOverrides(queryManager("fetchflowgraph", "flow", flow)));
    boolean isLocked =
        queryManager("isFlowLocked", "flowName", flow).text("isLocked").equals("true");
    attempt("the schedule of " + flow, () -> copySchedule(flow, isLocked));
    if (isLocked) {
      change(
          "the lock of " + flow,
          () ->
              target.send(
                  "PUT",
                  path("flows", flow, "lock"),
                  new FlowLock(Optional.of("It was locked in Azkaban."))));
    }
  }

  private void copyOverrides(AzkabanJson graph) throws IOException, InterruptedException {
    String flow = graph.text("flow");
    for (AzkabanJson node : graph.list("nodes")) {
      if (node.has("nodes")) {
        copyOverrides(node);
        continue;
      }
      AzkabanJson job = queryManager("fetchJobInfo", "flowName", flow, "jobName", node.text("id"));
      Map<String, String> override = job.child("overrideParams").asMap();
      if (!override.equals(job.child("generalParams").asMap())) {
        change(
            "the override of " + node.text("id") + " in " + flow,
            () ->
                target.send(
                    "PUT",
                    path("flows", flow, "jobs", node.text("id"), "override"),
                    new JobOverride(override)));
      }
    }
  }

  private void copySchedule(String flow, boolean isLocked)
      throws IOException, InterruptedException {
    AzkabanJson reply =
        source.getAjax(
            "/schedule", "fetchSchedule", "projectId", listing.text("projectId"), "flowId", flow);
    String path = path("flows", flow, "schedules", "default");
    if (!reply.has("schedule")
        || target
            .find(path, ScheduleJson.class)
            .filter(here -> here.pause().isEmpty())
            .isPresent()) {
      return;
    }
    AzkabanJson schedule = reply.child("schedule");
    ImportedSchedule.check(schedule, zone, Instant.now());
    if (schedule.has("cronExpression")) {
      timetables.checkAgainstQuartz(schedule.text("cronExpression"));
    }
    ScheduleSetting setting =
        ImportedSchedule.setting(
            schedule,
            source.getAjax("/schedule", "slaInfo", "scheduleId", schedule.text("scheduleId")),
            zone);
    change(
        "the schedule of " + flow + ", paused",
        () -> {
          if (isLocked) {
            target.send("DELETE", path("flows", flow, "lock"));
          }
          target.send("PUT", path, setting);
        });
  }
}
