package dev.headway.application.history;

import dev.headway.application.NameSearch;
import dev.headway.application.ProjectService;
import dev.headway.application.RunService;
import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.internal.history.RunHistory;
import dev.headway.internal.run.RunQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds runs by names that are given in any case, or in part. */
public final class RunSearchService {
  /** More names than this would make a statement that some databases refuse. */
  private static final int MAX_NAMES = 5000;

  /** The projects, flows and users that occur in the runs which a caller may read. */
  public record Names(List<NamedFlow> flows, List<String> users) {}

  /** A flow that has runs, although it may be gone from its project. */
  public record NamedFlow(long projectId, String project, String flow) {}

  private final RunService runs;
  private final ProjectService projects;
  private final RunHistory history;

  public RunSearchService(RunService runs, ProjectService projects, RunHistory history) {
    this.runs = runs;
    this.projects = projects;
    this.history = history;
  }

  public Names names(Caller caller) {
    return new Names(flows(caller), history.users(runs.readableProjects(caller)));
  }

  private List<NamedFlow> flows(Caller caller) {
    Set<Long> readable = runs.readableProjects(caller);
    Map<Long, Optional<String>> names = new HashMap<>();
    return history.flows().stream()
        .filter(flow -> readable == null || readable.contains(flow.projectId()))
        .flatMap(
            flow ->
                names.computeIfAbsent(flow.projectId(), projects::nameOf).stream()
                    .map(project -> new NamedFlow(flow.projectId(), project, flow.flow())))
        .toList();
  }

  /** Lists the runs that match the query, whose flow and user are taken as text to look for. */
  public List<RunService.ListedRun> list(
      Caller caller, Optional<String> project, RunQuery query, int limit) {
    Set<Long> projectIds = null;
    Set<String> flowNames = Set.of();
    Optional<String> flow = query.flows().stream().findFirst();
    if (project.isPresent() || flow.isPresent()) {
      List<NamedFlow> all = flows(caller);
      // A project that has never run must not stand for others whose names contain its own.
      List<NamedFlow> ofProjects =
          matching(
              all,
              NamedFlow::project,
              project,
              project.filter(name -> isProject(caller, name)).isPresent());
      List<NamedFlow> found = matching(ofProjects, NamedFlow::flow, flow, false);
      projectIds = found.stream().map(NamedFlow::projectId).collect(Collectors.toSet());
      flowNames =
          flow.isEmpty()
              ? Set.of()
              : found.stream().map(NamedFlow::flow).collect(Collectors.toSet());
    }
    Optional<String> user = query.users().stream().findFirst();
    Set<String> users =
        user.isEmpty()
            ? Set.of()
            : Set.copyOf(
                matching(history.users(runs.readableProjects(caller)), name -> name, user, false));
    if (flowNames.size() + users.size() > MAX_NAMES) {
      throw RefusedException.invalid(
          "More than %d names match. Give more of the name.".formatted(MAX_NAMES));
    }
    return user.isPresent() && users.isEmpty()
        ? List.of()
        : runs.listAmong(caller, query.withProjects(projectIds).withNames(flowNames, users), limit);
  }

  private boolean isProject(Caller caller, String name) {
    return projects.readable(caller).stream()
        .anyMatch(project -> project.name().equalsIgnoreCase(name.strip()));
  }

  /**
   * Returns the items with that name, or else in any case, or else those whose names contain it.
   */
  private static <T> List<T> matching(
      List<T> items, Function<T, String> nameOf, Optional<String> text, boolean isWhole) {
    if (text.isEmpty()) {
      return items;
    }
    String wanted = text.get().strip();
    return Stream.<Predicate<String>>of(
            wanted::equals,
            wanted::equalsIgnoreCase,
            name -> !isWhole && NameSearch.contains(name, wanted))
        .map(rule -> items.stream().filter(item -> rule.test(nameOf.apply(item))).toList())
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(List.of());
  }
}
