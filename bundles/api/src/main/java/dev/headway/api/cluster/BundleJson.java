package dev.headway.api.cluster;

import dev.headway.api.json.Description;
import dev.headway.core.cluster.ClusterRules;
import java.util.Optional;

/** A job-type bundle that is installed on all workers. */
public record BundleJson(
    @Description("Its symbolic name.") String name,
    String sha1,
    @Description("That of the jar which it replaced.") Optional<String> earlierSha1) {
  public static BundleJson of(String name, ClusterRules rules) {
    return new BundleJson(
        name,
        rules.bundles().getOrDefault(name, ""),
        Optional.ofNullable(rules.earlierBundles().get(name)));
  }
}
