package dev.headway.project.archive;

import dev.headway.project.finding.Findings;
import dev.headway.project.limit.Quota;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The symbolic links of an archive, followed as a file system would follow them. */
final class SymbolicLinks {
  private static final int MAX_HOPS = 40;

  private final Map<String, String> targets = new LinkedHashMap<>();

  void add(String path, String target) {
    targets.put(path, target);
  }

  /** Returns the target of each link, by the link's path. */
  Map<String, String> targets() {
    return targets;
  }

  /**
   * Returns the path that a link resolves to, or null if it leaves the root or loops. A target
   * cannot be judged by its text alone: {@code a/..} is outside the root if {@code a} is a link to
   * the root.
   */
  @Nullable String destination(String link, Quota steps) {
    Deque<String> ahead = new ArrayDeque<>(List.of(EntryPaths.nameOf(link)));
    String reached = EntryPaths.folderOf(link);
    int hops = 0;
    while (!ahead.isEmpty()) {
      steps.use(1, Findings.PROJECT);
      String part = ahead.pop();
      if (part.equals("..")) {
        if (reached.isEmpty()) {
          return null;
        }
        reached = EntryPaths.folderOf(reached);
      } else if (!part.isEmpty() && !part.equals(".")) {
        String next = reached.isEmpty() ? part : reached + "/" + part;
        String target = targets.get(next);
        if (target == null) {
          reached = next;
        } else if (target.startsWith("/") || ++hops > MAX_HOPS) {
          return null;
        } else {
          String[] parts = target.split("/", -1);
          for (int index = parts.length - 1; index >= 0; index--) {
            ahead.push(parts[index]);
          }
        }
      }
    }
    return reached;
  }
}
