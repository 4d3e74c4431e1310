package dev.headway.project.graph;

import dev.headway.project.limit.StepBudget;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Numbered nodes and what each depends on. Nothing here recurses, as a chain may be very long. */
public final class DependencyGraph {
  private final int[][] parents;
  private final int[] order;
  private final int[] rank;
  private final List<List<Integer>> cycles = new ArrayList<>();

  public DependencyGraph(int[][] parents) {
    this.parents = parents;
    this.order = new int[parents.length];
    this.rank = new int[parents.length];
    search();
  }

  /** Every node, each after its parents unless they are on a cycle with it. */
  public int[] parentsFirst() {
    return order;
  }

  /** Cycles that share no node; empty only if there is none. Each node depends on the next. */
  public List<List<Integer>> cycles() {
    return cycles;
  }

  /**
   * Whether one node depends on another, directly or indirectly. Returns false once the budget is
   * exhausted.
   */
  public boolean dependsOn(int node, int ancestor, StepBudget budget) {
    Set<Integer> seen = new HashSet<>();
    Deque<Integer> unvisited = new ArrayDeque<>(List.of(node));
    while (!unvisited.isEmpty() && !budget.isExhausted()) {
      int next = unvisited.pop();
      if (rank[next] > rank[ancestor]) {
        budget.spend(parents[next].length);
        for (int parent : parents[next]) {
          if (parent == ancestor) {
            return true;
          }
          if (seen.add(parent)) {
            unvisited.push(parent);
          }
        }
      }
    }
    return false;
  }

  private void search() {
    int[] path = new int[parents.length];
    int[] placeOnPath = new int[parents.length];
    int[] nextParent = new int[parents.length];
    boolean[] entered = new boolean[parents.length];
    Arrays.fill(placeOnPath, -1);
    int finished = 0;
    for (int start = 0; start < parents.length; start++) {
      if (entered[start]) {
        continue;
      }
      path[0] = start;
      int top = 0;
      int reportedUpTo = -1;
      while (top >= 0) {
        int node = path[top];
        entered[node] = true;
        placeOnPath[node] = top;
        if (nextParent[node] == parents[node].length) {
          placeOnPath[node] = -1;
          rank[node] = finished;
          order[finished++] = node;
          top--;
          reportedUpTo = Math.min(reportedUpTo, top);
          continue;
        }
        int parent = parents[node][nextParent[node]++];
        if (!entered[parent]) {
          path[++top] = parent;
        } else if (placeOnPath[parent] > reportedUpTo) {
          cycles.add(Arrays.stream(path, placeOnPath[parent], top + 1).boxed().toList());
          reportedUpTo = top;
        }
      }
    }
  }
}
