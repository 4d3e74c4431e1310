package dev.headway.application;

import dev.headway.core.RefusedException;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.secret.JobOutputs;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.secret.SecretParameters;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Lets a client edit properties by sending back what it read, including the masked values. */
final class MaskedValues {
  private MaskedValues() {}

  /**
   * Restores the real value of each property that was sent back unchanged.
   *
   * @param before the stored properties
   * @param shown what the client was shown of them
   */
  static Map<String, String> restore(
      Map<String, String> given, Map<String, String> before, Map<String, String> shown) {
    Map<String, String> after = new TreeMap<>();
    given.forEach(
        (key, value) -> {
          boolean isUnchanged = value.equals(shown.get(key));
          if (!isUnchanged && value.contains(Masks.MASK)) {
            throw RefusedException.invalid(
                "The new value of '%s' contains a masked secret. Give the whole value."
                    .formatted(key));
          }
          after.put(key, isUnchanged ? before.getOrDefault(key, value) : value);
        });
    return after;
  }

  /** Does the same for the parameters and the node properties of a run or a schedule. */
  static RunOptions restore(RunOptions given, RunOptions before, Masks masks) {
    Map<String, Map<String, String>> byNode = new TreeMap<>();
    given
        .nodeProperties()
        .forEach(
            (node, keys) ->
                byNode.put(
                    node,
                    restoreParameters(
                        keys, before.nodeProperties().getOrDefault(node, Map.of()), masks)));
    return given
        .withParameters(restoreParameters(given.parameters(), before.parameters(), masks))
        .withNodeProperties(byNode);
  }

  private static Map<String, String> restoreParameters(
      Map<String, String> given, Map<String, String> before, Masks masks) {
    Map<String, String> shown = SecretParameters.shown(before, masks);
    Map<String, String> after = restore(given, before, shown);
    given.forEach(
        (key, value) -> {
          if (value.equals(shown.get(key))) {
            // These are stored beside a parameter, and never shown.
            Stream.of(SecretParameters.storedKeyOf(key), JobOutputs.dataMarker(key))
                .filter(before::containsKey)
                .forEach(hidden -> after.put(hidden, before.get(hidden)));
          }
        });
    return after;
  }
}
