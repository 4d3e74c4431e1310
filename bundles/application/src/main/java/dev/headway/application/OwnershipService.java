package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.auth.user.UserRegistry;
import dev.headway.core.RefusedException;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.trigger.Backfill;
import dev.headway.internal.trigger.Backfills;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Schedules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lists the schedules and backfills that run as a user, and transfers them to another user. */
public final class OwnershipService {
  /**
   * A schedule, or a backfill that has not ended.
   *
   * @param title such as "the schedule 'default'"
   * @param pause the reason, if it is paused because its user is gone or has lost the right
   */
  public record Work(
      Project project, String flow, String title, String user, Optional<String> pause) {}

  /** A schedule or backfill that can be transferred. Its owner needs at least one of the rights. */
  private record TransferableWork(
      Work work, String auditType, List<Right> rights, Consumer<String> handOver) {}

  private final AccessControl access;
  private final AuditRecorder auditor;
  private final ProjectCatalog catalog;
  private final Schedules schedules;
  private final Backfills backfills;
  private final UserRegistry users;

  OwnershipService(AccessControl access, BackendServices services, UserRegistry users) {
    this.access = access;
    this.auditor = services.auditor();
    this.catalog = services.catalog();
    this.schedules = services.schedules();
    this.backfills = services.backfills();
    this.users = users;
  }

  /**
   * Returns the work that is paused because its user is gone or has lost the right, in the projects
   * that the caller may read.
   */
  public List<Work> ownerless(Caller caller) {
    return items((user, isOwnerless) -> isOwnerless)
        .map(TransferableWork::work)
        .filter(work -> AccessControl.canRead(caller, work.project()))
        .toList();
  }

  /** Returns the work that runs as a user, who need no longer exist. */
  public List<Work> of(Caller caller, String user) {
    if (!caller.name().equals(user)) {
      access.require(caller, Right.ADMIN);
    }
    return itemsOf(user)
        .map(TransferableWork::work)
        .filter(work -> AccessControl.canRead(caller, work.project()))
        .toList();
  }

  /**
   * Transfers a user's work, in all projects or in one. Naming a new owner other than oneself
   * amounts to acting as that user, so only server admins may do it. If the new owner lacks a right
   * that any item needs, nothing changes.
   */
  public List<Work> handOver(
      Caller caller, String user, String newOwnerName, Optional<String> projectName) {
    if (projectName.isEmpty() || !newOwnerName.equals(caller.name())) {
      access.require(caller, Right.ADMIN);
    }
    Optional<Long> only = projectName.map(name -> access.project(caller, name, Right.ADMIN).id());
    User newOwner = findUser(newOwnerName);
    if (newOwner.name().equals(user)) {
      throw RefusedException.invalid("Name a user other than %s to hand over to.".formatted(user));
    }
    return transfer(
        caller,
        itemsOf(user)
            .filter(item -> only.isEmpty() || only.get() == item.work().project().id())
            .toList(),
        newOwner);
  }

  /** Transfers one schedule, by the same rules as {@link #handOver}. */
  public void handOverSchedule(
      Caller caller, String projectName, String flow, String name, String newOwnerName) {
    Project project = access.project(caller, projectName, Right.ADMIN);
    if (!newOwnerName.equals(caller.name())) {
      access.require(caller, Right.ADMIN);
    }
    Schedule schedule =
        schedules.ofFlow(project.id(), flow).stream()
            .map(Schedules.View::schedule)
            .filter(any -> any.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    RefusedException.notFound(
                        "Flow %s has no schedule named '%s'.".formatted(flow, name)));
    User newOwner = findUser(newOwnerName);
    if (!newOwner.name().equals(schedule.user())) {
      transfer(caller, List.of(item(project, schedule)), newOwner);
    }
  }

  private User findUser(String name) {
    return users
        .find(name)
        .orElseThrow(
            () -> RefusedException.notFound("There is no user named '%s'.".formatted(name)));
  }

  private List<Work> transfer(Caller caller, List<TransferableWork> items, User newOwner) {
    items.forEach(item -> requireRight(newOwner, item));
    for (TransferableWork item : items) {
      Work work = item.work();
      auditor.record(
          caller,
          work.project().id(),
          item.auditType(),
          "Handed %s of flow %s over from %s to %s."
              .formatted(work.title(), work.flow(), work.user(), newOwner.name()),
          () -> item.handOver().accept(newOwner.name()));
    }
    return items.stream()
        .map(TransferableWork::work)
        .map(
            work ->
                new Work(
                    work.project(), work.flow(), work.title(), newOwner.name(), Optional.empty()))
        .toList();
  }

  /**
   * Pauses the work whose user can no longer run it. Call this after any change that may have
   * removed a right.
   */
  void pauseOwnerless() {
    schedules.pauseOwnerless();
    backfills.pauseOwnerless();
  }

  private static void requireRight(User newOwner, TransferableWork item) {
    Work work = item.work();
    if (item.rights().stream().noneMatch(right -> work.project().rules().allow(newOwner, right))) {
      throw RefusedException.conflict(
          "%s lacks the right %s on project %s, which %s of flow %s needs. Nothing was changed."
              .formatted(
                  newOwner.name(),
                  item.rights().get(0),
                  work.project().name(),
                  work.title(),
                  work.flow()));
    }
  }

  private Stream<TransferableWork> itemsOf(String user) {
    return items((owner, isOwnerless) -> owner.equals(user));
  }

  /**
   * The filter receives each item's user, and whether the item is paused because that user is gone
   * or has lost the right.
   */
  private Stream<TransferableWork> items(BiPredicate<String, Boolean> isWanted) {
    Map<Long, Optional<Project>> read = new HashMap<>();
    Function<Long, Stream<Project>> projectOf =
        id -> read.computeIfAbsent(id, catalog::find).filter(any -> !any.isDeleted()).stream();
    return Stream.concat(
        schedules.list().stream()
            .map(Schedules.View::schedule)
            .filter(schedule -> isWanted.test(schedule.user(), schedule.isOwnerless()))
            .flatMap(
                schedule ->
                    projectOf.apply(schedule.projectId()).map(project -> item(project, schedule))),
        backfills.open().stream()
            .filter(backfill -> isWanted.test(backfill.user(), backfill.pause() != null))
            .flatMap(
                backfill ->
                    projectOf.apply(backfill.projectId()).map(project -> item(project, backfill))));
  }

  private TransferableWork item(Project project, Schedule schedule) {
    return new TransferableWork(
        new Work(
            project,
            schedule.flow(),
            "the schedule '%s'".formatted(schedule.name()),
            schedule.user(),
            Optional.ofNullable(schedule.pause()).filter(any -> schedule.isOwnerless())),
        "SCHEDULE",
        schedule.rightsOfUser(),
        newOwner -> schedules.handOver(schedule.id(), newOwner));
  }

  private TransferableWork item(Project project, Backfill backfill) {
    return new TransferableWork(
        new Work(
            project,
            backfill.flow(),
            "backfill " + backfill.id(),
            backfill.user(),
            Optional.ofNullable(backfill.pause())),
        "BACKFILL",
        List.of(Right.EXECUTE),
        newOwner -> backfills.handOver(backfill.id(), newOwner));
  }
}
