package dev.headway.triggers.interval;

import java.util.Set;
import java.util.stream.Collectors;

/** The nested ids of disabled nodes. Disabling a flow disables everything inside it. */
record DisabledNodes(Set<String> ids) {
  boolean includes(String nestedId) {
    for (int colon = nestedId.indexOf(':'); colon >= 0; colon = nestedId.indexOf(':', colon + 1)) {
      if (ids.contains(nestedId.substring(0, colon))) {
        return true;
      }
    }
    return ids.contains(nestedId);
  }

  /** Returns whether the node, or any node inside it, is disabled. */
  boolean overlaps(String nestedId) {
    return includes(nestedId) || ids.stream().anyMatch(id -> id.startsWith(nestedId + ":"));
  }

  DisabledNodes without(DisabledNodes others) {
    return new DisabledNodes(
        ids.stream().filter(id -> !others.includes(id)).collect(Collectors.toSet()));
  }

  boolean isEmpty() {
    return ids.isEmpty();
  }
}
