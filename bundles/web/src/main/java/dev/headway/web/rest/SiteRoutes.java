package dev.headway.web.rest;

import dev.headway.core.cluster.ClusterRules;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.run.WorkerView;
import dev.headway.core.store.AuditLog;
import dev.headway.core.store.Outbox;
import dev.headway.core.worker.Confinement;
import dev.headway.core.worker.JobTypeSource;
import dev.headway.web.action.Internals;
import dev.headway.web.action.Projects;
import dev.headway.web.action.Site;
import dev.headway.web.rest.json.About;
import dev.headway.web.rest.route.Page;
import dev.headway.web.rest.route.Routes;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The server as a whole, and the audit log. */
record SiteRoutes(Site site, Projects projects, Internals internals) {
  record WorkerJson(
      String id,
      String host,
      @About("By which Azkaban's clients know it.") int number,
      ClusterRules.Standing standing,
      @About("Why it gets no new runs, to follow 'It'.") Optional<String> note,
      @About(
              "What keeps its jobs from the server and from other projects. With UNAVAILABLE, it runs only trusted projects and what admins uploaded and started.")
          Confinement.Kind confinement,
      @About("What that does not do on its machine, or why there is none.")
          Optional<String> confinementNote,
      Instant lastHeard,
      int slots,
      int usedSlots,
      @About("How many unfinished runs it has a part in.") int runs,
      List<String> labels,
      @About("What jobs may ask for. Sizes are in bytes.") Optional<Long> memory,
      Optional<Long> freeMemory,
      Optional<Long> freeDisk,
      @About("Its load, against its processors.") int busyPercent,
      List<String> jobTypes,
      @About("The bundles and aliases that they come from.") List<TypeSource> sources) {}

  record TypeSource(
      String name, String version, List<String> types, JobTypeSource.State state, String note) {}

  record JobTypeJson(String name, String summary, List<TypeProperty> properties) {}

  record TypeProperty(String key, String summary, boolean required) {}

  record Admission(@About("While false, runs are accepted and wait.") boolean isOpen) {}

  record AuditEntry(
      long id,
      Instant time,
      String user,
      Optional<Long> projectId,
      @About("Its name, until it is purged.") Optional<String> project,
      String type,
      String message) {
    static Page<AuditEntry> page(Page.Query page, Projects projects, List<AuditLog.Entry> entries) {
      Map<Long, Optional<String>> names = new HashMap<>();
      return page.of(
          entries.stream()
              .map(
                  entry ->
                      new AuditEntry(
                          entry.id(),
                          Instant.ofEpochMilli(entry.time()),
                          entry.user(),
                          Unset.id(entry.projectId()),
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
      Internals.State state,
      List<FrameworkComponent> components) {
    static FrameworkBundle of(Internals.Unit unit) {
      return new FrameworkBundle(
          unit.id(),
          unit.name(),
          unit.version(),
          unit.state(),
          unit.components().stream()
              .map(part -> new FrameworkComponent(part.name(), part.state(), part.reason()))
              .toList());
    }
  }

  record FrameworkComponent(
      String name, Internals.State state, @About("Why it does not run.") Optional<String> reason) {}

  record PendingNotice(
      long id,
      @About("A host, or a channel.") String receiver,
      int failedTries,
      Optional<Instant> nextTry,
      Optional<String> lastError) {}

  void addTo(Routes routes) {
    routes
        .add("GET /workers", "listWorkers", "The workers that are connected.")
        .taking(Page.Query.class)
        .lists(
            WorkerJson.class,
            (call, page) ->
                page.byName(site.workers().stream().map(SiteRoutes::worker), WorkerJson::id));
    routes
        .add("GET /job-types", "listJobTypes", "The job types that some worker offers, by name.")
        .taking(Page.Query.class)
        .lists(JobTypeJson.class, (call, page) -> page.byName(jobTypes(), JobTypeJson::name));
    routes
        .add(
            "GET /framework",
            "listFrameworkBundles",
            "The OSGi bundles of the server that leads, with their components. For admins of the server.")
        .taking(Page.Query.class)
        .lists(
            FrameworkBundle.class,
            (call, page) ->
                page.of(
                    internals.bundles(call.caller()).stream()
                        .filter(unit -> unit.id() > page.afterId(-1))
                        .map(FrameworkBundle::of)
                        .toList(),
                    FrameworkBundle::id));
    routes
        .add("GET /admission", "getAdmission", "Whether runs may begin.")
        .answers(Admission.class, (call, none) -> new Admission(site.isAdmitting()));
    routes
        .add(
            "PUT /admission",
            "setAdmission",
            "Stops runs from beginning, or lets them. For admins of the server.")
        .taking(Admission.class)
        .does((call, body) -> site.setAdmitting(call.caller(), body.isOpen()));
    routes
        .add(
            "GET /audit",
            "listChanges",
            "Who changed what, newest first. For admins of the server.")
        .taking(Page.Query.class)
        .lists(
            AuditEntry.class,
            (call, page) ->
                AuditEntry.page(
                    page,
                    projects,
                    site.audit(call.caller(), page.afterId(Long.MAX_VALUE), page.size() + 1)));
    routes
        .add(
            "GET /projects/{project}/audit",
            "listProjectChanges",
            "Who changed what in a project, newest first. Needs READ.")
        .taking(Page.Query.class)
        .lists(
            AuditEntry.class,
            (call, page) ->
                AuditEntry.page(
                    page,
                    projects,
                    projects.audit(
                        call.caller(),
                        call.project(),
                        page.afterId(Long.MAX_VALUE),
                        0,
                        page.size() + 1)));
    routes
        .add(
            "GET /outbox",
            "listPendingNotices",
            "The notices that have yet to be delivered, oldest first. For admins of the server.")
        .taking(Page.Query.class)
        .lists(
            PendingNotice.class,
            (call, page) ->
                page.of(
                    site.outbox(call.caller(), page.afterId(0), page.size() + 1).stream()
                        .map(SiteRoutes::notice)
                        .toList(),
                    PendingNotice::id));
  }

  private static WorkerJson worker(WorkerView worker) {
    return new WorkerJson(
        worker.id(),
        worker.host(),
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
        Unset.id(worker.resources().memory()),
        Unset.id(worker.resources().freeMemory()),
        Unset.id(worker.resources().freeDisk()),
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
    site.workers()
        .forEach(
            worker -> worker.jobTypes().forEach(type -> byName.putIfAbsent(type.name(), type)));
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
        Unset.time(entry.tries() == 0 ? -1 : entry.dueTime()),
        Optional.ofNullable(entry.lastError()));
  }
}
