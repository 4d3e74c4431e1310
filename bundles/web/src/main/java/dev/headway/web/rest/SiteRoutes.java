package dev.headway.web.rest;

import dev.headway.api.cluster.JobTypeJson;
import dev.headway.api.cluster.TypeProperty;
import dev.headway.api.cluster.TypeSource;
import dev.headway.api.cluster.WorkerJson;
import dev.headway.api.json.Description;
import dev.headway.api.json.Page;
import dev.headway.api.json.UnsetValues;
import dev.headway.application.FrameworkService;
import dev.headway.application.ProjectService;
import dev.headway.application.SiteService;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.http.Reply;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.store.AuditLog;
import dev.headway.internal.store.Outbox;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The routes for workers, job types, the OSGi framework, admission, the audit log and the outbox.
 */
record SiteRoutes(SiteService site, ProjectService projects, FrameworkService framework) {

  record Admission(@Description("While false, runs are accepted and wait.") boolean isOpen) {}

  record AuditEntry(
      long id,
      Instant time,
      String user,
      Optional<Long> projectId,
      @Description("The project's name, until the project is purged.") Optional<String> project,
      String type,
      String message) {
    static Page<AuditEntry> page(
        PageQuery page, ProjectService projects, List<AuditLog.Entry> entries) {
      Map<Long, Optional<String>> names = new HashMap<>();
      return page.of(
          entries.stream()
              .map(
                  entry ->
                      new AuditEntry(
                          entry.id(),
                          Instant.ofEpochMilli(entry.time()),
                          entry.user(),
                          UnsetValues.id(entry.projectId()),
                          names.computeIfAbsent(entry.projectId(), projects::nameOf),
                          entry.type(),
                          entry.message()))
              .toList(),
          AuditEntry::id);
    }
  }

  record FrameworkBundle(
      long id,
      String name,
      String version,
      FrameworkService.State state,
      List<FrameworkComponent> components) {
    static FrameworkBundle of(FrameworkService.BundleStatus bundle) {
      return new FrameworkBundle(
          bundle.id(),
          bundle.name(),
          bundle.version(),
          bundle.state(),
          bundle.components().stream()
              .map(
                  component ->
                      new FrameworkComponent(
                          component.name(), component.state(), component.reason()))
              .toList());
    }
  }

  record FrameworkComponent(
      String name,
      FrameworkService.State state,
      @Description("Why it does not run.") Optional<String> reason) {}

  record PendingNotice(
      long id,
      @Description("A host, or a channel.") String receiver,
      int failedTries,
      Optional<Instant> nextTry,
      Optional<String> lastError) {}

  void addTo(Routes routes) {
    routes
        .add("GET /workers", "listWorkers", "The workers that are connected.")
        .taking(PageQuery.class)
        .lists(
            WorkerJson.class,
            (invocation, page) ->
                page.byName(site.workers().stream().map(SiteRoutes::worker), WorkerJson::id));
    routes
        .add("GET /job-types", "listJobTypes", "The job types that some worker offers, by name.")
        .taking(PageQuery.class)
        .lists(JobTypeJson.class, (invocation, page) -> page.byName(jobTypes(), JobTypeJson::name));
    routes
        .add(
            "GET /flow-schema",
            "getFlowSchema",
            "The JSON Schema of .flow files, for the job types that some worker offers.")
        .sendsFile("application/json", (invocation, none) -> Reply.json(site.flowSchema()));
    routes
        .add(
            "GET /framework",
            "listFrameworkBundles",
            "The OSGi bundles of the server that leads, with their components. For admins of the server.")
        .taking(PageQuery.class)
        .lists(
            FrameworkBundle.class,
            (invocation, page) ->
                page.of(
                    framework.bundles(invocation.caller()).stream()
                        .filter(bundle -> bundle.id() > page.afterId(-1))
                        .map(FrameworkBundle::of)
                        .toList(),
                    FrameworkBundle::id));
    routes
        .add("GET /admission", "getAdmission", "Whether runs may begin.")
        .answers(Admission.class, (invocation, none) -> new Admission(site.isAdmitting()));
    routes
        .add(
            "PUT /admission",
            "setAdmission",
            "Sets whether runs may begin. For admins of the server.")
        .taking(Admission.class)
        .does((invocation, body) -> site.setAdmitting(invocation.caller(), body.isOpen()));
    routes
        .add(
            "GET /audit",
            "listChanges",
            "Who changed what, newest first. For admins of the server.")
        .taking(PageQuery.class)
        .lists(
            AuditEntry.class,
            (invocation, page) ->
                AuditEntry.page(
                    page,
                    projects,
                    site.audit(
                        invocation.caller(), page.afterId(Long.MAX_VALUE), page.size() + 1)));
    routes
        .add(
            "GET /projects/{project}/audit",
            "listProjectChanges",
            "Who changed what in a project, newest first. Needs READ.")
        .taking(PageQuery.class)
        .lists(
            AuditEntry.class,
            (invocation, page) ->
                AuditEntry.page(
                    page,
                    projects,
                    projects.audit(
                        invocation.caller(),
                        invocation.project(),
                        page.afterId(Long.MAX_VALUE),
                        0,
                        page.size() + 1)));
    routes
        .add(
            "GET /outbox",
            "listPendingNotices",
            "The notices that have yet to be delivered, oldest first. For admins of the server.")
        .taking(PageQuery.class)
        .lists(
            PendingNotice.class,
            (invocation, page) ->
                page.of(
                    site.outbox(invocation.caller(), page.afterId(0), page.size() + 1).stream()
                        .map(SiteRoutes::notice)
                        .toList(),
                    PendingNotice::id));
  }

  private static WorkerJson worker(WorkerView worker) {
    return new WorkerJson(
        worker.id(),
        worker.host(),
        Optional.of(!worker.resources().isRemote()),
        WorkerView.numberOf(worker.id()),
        worker.standing(),
        Optional.ofNullable(worker.note()),
        worker.resources().confinement().kind(),
        Optional.ofNullable(worker.resources().confinement().note()),
        Instant.ofEpochMilli(worker.lastHeard()),
        worker.slots(),
        worker.usedSlots(),
        worker.runs(),
        List.copyOf(worker.resources().labels()),
        UnsetValues.id(worker.resources().memory()),
        UnsetValues.id(worker.resources().freeMemory()),
        UnsetValues.id(worker.resources().freeDisk()),
        (int) worker.resources().processorUse(),
        worker.jobTypes().stream().map(JobTypeDescription::name).toList(),
        worker.jobTypeSources().stream()
            .map(
                source ->
                    new TypeSource(
                        source.name(),
                        source.version(),
                        source.types(),
                        source.state(),
                        source.note()))
            .toList());
  }

  private Stream<JobTypeJson> jobTypes() {
    Map<String, JobTypeDescription> byName = new HashMap<>();
    site.jobTypes().forEach(type -> byName.putIfAbsent(type.name(), type));
    return byName.values().stream()
        .map(
            type ->
                new JobTypeJson(
                    type.name(),
                    type.summary(),
                    type.properties().stream()
                        .map(
                            property ->
                                new TypeProperty(
                                    property.key(), property.summary(), property.required()))
                        .toList()));
  }

  private static PendingNotice notice(Outbox.Entry entry) {
    return new PendingNotice(
        entry.id(),
        entry.receiver(),
        entry.tries(),
        UnsetValues.time(entry.tries() == 0 ? -1 : entry.dueTime()),
        Optional.ofNullable(entry.lastError()));
  }
}
