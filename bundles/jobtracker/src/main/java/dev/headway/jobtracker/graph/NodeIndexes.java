package dev.headway.jobtracker.graph;

import dev.headway.internal.store.JobRecord;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Assigns indexes to the nodes of a graph. A node that has a stored job record keeps that record's
 * index; the others are numbered in sequence.
 */
final class NodeIndexes {
  /**
   * The stored indexes by nested id. Two nodes can share a nested id if a job's name contains a
   * colon.
   */
  private final Map<String, Deque<Integer>> recorded = new HashMap<>();

  private int next = 1;

  NodeIndexes(List<JobRecord> records) {
    for (JobRecord record : records) {
      if (record.job() > 0) {
        recorded.computeIfAbsent(record.nestedId(), id -> new ArrayDeque<>(1)).add(record.job());
        next = Math.max(next, record.job() + 1);
      }
    }
  }

  int assign(String nestedId) {
    Deque<Integer> known = recorded.get(nestedId);
    return known == null || known.isEmpty() ? next++ : known.remove();
  }
}
