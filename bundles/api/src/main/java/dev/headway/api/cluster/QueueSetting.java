package dev.headway.api.cluster;

import dev.headway.api.json.Description;
import dev.headway.core.cluster.ClusterRules;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Changes to a queue. Members that are omitted keep their values. */
public record QueueSetting(
    @Description("The queue's share of the slots, relative to the other queues. A new queue has 1.")
        Optional<Integer> weight,
    @Description("How many of its jobs may run at once. A new queue has no limit.")
        Optional<Integer> cap,
    @Description("True to remove the cap.") Optional<Boolean> isUncapped,
    @Description("False if it takes no new runs.") Optional<Boolean> isRunning,
    @Description(
            "The users whose runs the queue accepts. If users and projects are both empty, it accepts all runs.")
        Optional<List<String>> users,
    Optional<List<String>> projects) {
  public ClusterRules.Queue applyTo(ClusterRules.Queue old) {
    return new ClusterRules.Queue(
        weight.orElse(old.weight()),
        cap.orElse(isUncapped.orElse(false) ? Integer.MAX_VALUE : old.cap()),
        isRunning.orElse(old.isRunning()),
        users.<Set<String>>map(TreeSet::new).orElse(old.users()),
        projects.<Set<String>>map(TreeSet::new).orElse(old.projects()));
  }
}
