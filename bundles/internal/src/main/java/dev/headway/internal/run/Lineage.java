package dev.headway.internal.run;

/**
 * How a run relates to other runs. An id is -1 where there is no such run.
 *
 * @param follows the run that it is pipelined behind
 * @param root the first of a series of flow-level retries
 * @param parent the run that it is a retry of
 * @param retry its position in that series, from 0
 * @param caller the run whose job started it, or started the first of its series
 * @param callerJob that job's nested id, or the empty string
 */
public record Lineage(
    long follows, long root, long parent, int retry, long caller, String callerJob) {
  public static final Lineage NONE = new Lineage(-1, -1, -1, 0);

  /** Creates the lineage of a run that no job has started. */
  public Lineage(long follows, long root, long parent, int retry) {
    this(follows, root, parent, retry, -1, "");
  }

  public static Lineage calledBy(long run, String job) {
    return new Lineage(-1, -1, -1, 0, run, job);
  }

  public Lineage following(long run) {
    return new Lineage(run, root, parent, retry, caller, callerJob);
  }
}
