package dev.headway.internal.run;

import dev.headway.core.run.Status;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A filter for listing runs. An empty set of flows, statuses or users matches every run.
 *
 * @param projectIds null for all projects
 * @param before only runs with a lower id
 * @param backfill only the runs of this backfill that no flow-level retry has replaced; or -1
 */
public record RunQuery(
    @Nullable Set<Long> projectIds,
    Set<String> flows,
    Set<Status> statuses,
    Set<String> users,
    long before,
    Period period,
    long backfill) {

  /**
   * The limits in time. Each is -1 if it is not set.
   *
   * @param from only runs submitted at this time or later
   * @param until only runs submitted before this time
   * @param activeFrom only runs that had not ended before this time
   */
  public record Period(long from, long until, long activeFrom) {
    public static final Period ANY = new Period(-1, -1, -1);
  }

  /** Creates a query with no limit in time. A null flow or user matches every run. */
  public RunQuery(
      @Nullable Set<Long> projectIds,
      @Nullable String flow,
      Set<Status> statuses,
      @Nullable String user,
      long before) {
    this(
        projectIds,
        flow == null ? Set.of() : Set.of(flow),
        statuses,
        user == null ? Set.of() : Set.of(user),
        before,
        Period.ANY,
        -1);
  }

  public static RunQuery ofFlow(long projectId, String flow) {
    return new RunQuery(Set.of(projectId), flow, Set.of(), null, Long.MAX_VALUE);
  }

  public RunQuery withStatus(Status status) {
    return new RunQuery(projectIds, flows, Set.of(status), users, before, period, backfill);
  }

  public RunQuery withProjects(@Nullable Set<Long> ids) {
    return new RunQuery(ids, flows, statuses, users, before, period, backfill);
  }

  public RunQuery withNames(Set<String> otherFlows, Set<String> otherUsers) {
    return new RunQuery(projectIds, otherFlows, statuses, otherUsers, before, period, backfill);
  }
}
