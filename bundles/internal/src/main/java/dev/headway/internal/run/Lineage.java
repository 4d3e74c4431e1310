package dev.headway.internal.run;

/**
 * How a run relates to earlier runs of its flow. An id is -1 where there is no such run.
 *
 * @param follows the run that it is pipelined behind
 * @param root the first of a series of flow-level retries
 * @param parent the run that it is a retry of
 * @param retry its position in that series, from 0
 */
public record Lineage(long follows, long root, long parent, int retry) {
  public static final Lineage NONE = new Lineage(-1, -1, -1, 0);
}
