package dev.headway.application;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headway.auth.access.Caller;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.run.Status;
import dev.headway.core.user.Right;
import dev.headway.internal.history.FlowKey;
import dev.headway.internal.history.RunHistory;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.store.FavouriteStore;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Lists the flows of all the projects that a caller may read, and keeps each user's favourites. */
public final class FlowDirectory {
  private static final int MAX_CACHED_FLOWS = 100_000;

  /** A flow that can be run. */
  public record Entry(
      Project project, String flow, Optional<String> description, boolean isFavourite) {
    public FlowKey key() {
      return new FlowKey(project.id(), flow);
    }

    public Optional<String> lock() {
      return Optional.ofNullable(project.rules().locks().get(flow));
    }
  }

  private record Version(long projectId, int version) {}

  private record Summary(String flow, Optional<String> description) {}

  private final AccessControl access;
  private final ProjectCatalog catalog;
  private final JobSubmissionProtocol tracker;
  private final RunHistory history;
  private final FlowService flows;
  private final FavouriteStore favourites;

  /** The definitions of all projects may not fit the heap, so only what the list shows is kept. */
  private final Cache<Version, List<Summary>> summaries =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_FLOWS)
          .weigher((Version version, List<Summary> all) -> 1 + all.size())
          .build();

  FlowDirectory(
      AccessControl access,
      BackendServices services,
      FlowService flows,
      FavouriteStore favourites) {
    this.access = access;
    this.catalog = services.catalog();
    this.tracker = services.tracker();
    this.history = services.history();
    this.flows = flows;
    this.favourites = favourites;
  }

  /**
   * Returns the flows whose project, name and description together hold each word of the search.
   */
  public Stream<Entry> list(Caller caller, Optional<String> project, String search) {
    Set<FlowKey> marked = favourites.of(caller.name());
    return project
        .map(name -> Stream.of(access.project(caller, name, Right.READ)))
        .orElseGet(() -> catalog.list().stream().filter(any -> AccessControl.canRead(caller, any)))
        .flatMap(
            owner ->
                summariesOf(owner).stream()
                    .filter(
                        flow ->
                            NameSearch.contains(
                                owner.name()
                                    + "/"
                                    + flow.flow()
                                    + " "
                                    + flow.description().orElse(""),
                                search))
                    .map(
                        flow ->
                            new Entry(
                                owner,
                                flow.flow(),
                                flow.description(),
                                marked.contains(new FlowKey(owner.id(), flow.flow())))));
  }

  private List<Summary> summariesOf(Project project) {
    return summaries.get(
        new Version(project.id(), project.version()),
        any ->
            catalog.definition(project).flows().values().stream()
                .filter(FlowDefinition::runnable)
                .map(flow -> new Summary(flow.id(), Optional.ofNullable(flow.description())))
                .toList());
  }

  /** Whether the flow's last ended run did not succeed. */
  public boolean isFailing(Entry flow) {
    return history.endedRuns(flow.key(), 1).stream()
        .anyMatch(run -> run.status() != Status.SUCCEEDED);
  }

  public boolean hasUnfinishedRun(Entry flow) {
    return !tracker.unfinishedRuns(flow.project(), flow.flow()).isEmpty();
  }

  public void setFavourite(Caller caller, String project, String flow, boolean isFavourite) {
    access.refuseCrossSite(caller);
    favourites.set(
        caller.name(),
        new FlowKey(flows.get(caller, project, flow).project().id(), flow),
        isFavourite);
  }
}
