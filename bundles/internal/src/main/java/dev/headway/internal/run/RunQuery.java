package dev.headway.internal.run;

import dev.headway.core.run.Status;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A filter for listing runs. A null flow or user, or an empty set of statuses, matches every run.
 *
 * @param projectIds null for all projects
 * @param before only runs with a lower id
 * @param from only runs submitted at this time or later; or -1
 * @param until only runs submitted before this time; or -1
 */
public record RunQuery(
    @Nullable Set<Long> projectIds,
    @Nullable String flow,
    Set<Status> statuses,
    @Nullable String user,
    long before,
    long from,
    long until) {
  /** Creates a query with no limit on the time of submission. */
  public RunQuery(
      @Nullable Set<Long> projectIds,
      @Nullable String flow,
      Set<Status> statuses,
      @Nullable String user,
      long before) {
    this(projectIds, flow, statuses, user, before, -1, -1);
  }

  public static RunQuery ofFlow(long projectId, String flow) {
    return new RunQuery(Set.of(projectId), flow, Set.of(), null, Long.MAX_VALUE);
  }

  public RunQuery withStatus(Status status) {
    return new RunQuery(projectIds, flow, Set.of(status), user, before, from, until);
  }

  public RunQuery withProjects(@Nullable Set<Long> ids) {
    return new RunQuery(ids, flow, statuses, user, before, from, until);
  }
}
