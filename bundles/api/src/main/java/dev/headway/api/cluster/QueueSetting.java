package dev.headway.api.cluster;

import dev.headway.api.json.Description;
import dev.headway.core.cluster.ClusterRules;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Changes to a queue. What is left out stays as it is. */
public record QueueSetting(
    @Description("Its share of the slots, against the other queues'. At first: 1.")
        Optional<Integer> weight,
    @Description("How many of its jobs may run at once. At first there is no limit.")
        Optional<Integer> cap,
    @Description("True to take the cap away.") Optional<Boolean> isUncapped,
    @Description("False if it takes no new runs.") Optional<Boolean> isRunning,
    @Description("With projects: whose runs it takes. Anybody's, if both are empty.")
        Optional<List<String>> users,
    Optional<List<String>> projects) {
  public ClusterRules.Queue over(ClusterRules.Queue old) {
    return new ClusterRules.Queue(
        weight.orElse(old.weight()),
        cap.orElse(isUncapped.orElse(false) ? Integer.MAX_VALUE : old.cap()),
        isRunning.orElse(old.isRunning()),
        users.<Set<String>>map(TreeSet::new).orElse(old.users()),
        projects.<Set<String>>map(TreeSet::new).orElse(old.projects()));
  }
}
