package dev.headway.api.cluster;

import dev.headway.api.json.Description;
import dev.headway.core.cluster.ClusterRules;
import java.util.Optional;

/** A job-type bundle that is installed on all workers. */
public record BundleJson(
    @Description("The bundle's symbolic name.") String name,
    String sha1,
    @Description("The SHA-1 of the jar that this one replaced.") Optional<String> earlierSha1) {
  public static BundleJson of(String name, ClusterRules rules) {
    return new BundleJson(
        name,
        rules.bundles().getOrDefault(name, ""),
        Optional.ofNullable(rules.earlierBundles().get(name)));
  }
}
