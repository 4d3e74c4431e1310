package dev.headway.jobtypes.kit;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the addresses of YARN's ResourceManagers from Hadoop's settings. */
record ResourceManagers(Function<String, Optional<String>> settings) {
  private static final String PREFIX = "yarn.resourcemanager.";
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}]+)}");

  /** Returns whether the site or the job has configured how long to wait for a ResourceManager. */
  boolean hasConfiguredTimeout() {
    return Stream.of(PREFIX + "connect.max-wait.ms", "yarn.client.failover-max-attempts")
        .anyMatch(key -> settings.apply(key).isPresent());
  }

  /**
   * Returns each address as {@code host:port}. Returns an empty list if any address is in a form
   * that only Hadoop can resolve.
   *
   * @param isComplete whether these are all the settings, so that Hadoop's default applies to a
   *     missing address
   */
  List<String> addresses(boolean isComplete) {
    boolean isReplicated = value("ha.enabled").map(Boolean::parseBoolean).orElse(false);
    List<String> addresses =
        (isReplicated
                ? PropertyValues.items(value("ha.rm-ids")).stream()
                    .map(id -> address("." + id).orElse(""))
                : Stream.of(address("").orElse(isComplete ? "0.0.0.0:8032" : "")))
            .toList();
    return addresses.stream().allMatch(address -> address.matches("[\\w.:\\[\\]-]+:\\d+"))
        ? addresses
        : List.of();
  }

  private Optional<String> address(String suffix) {
    return value("address" + suffix)
        .or(() -> value("hostname" + suffix))
        .map(address -> address.contains(":") ? address : address + ":8032");
  }

  private Optional<String> value(String key) {
    return settings
        .apply(PREFIX + key)
        .map(
            text ->
                VARIABLE
                    .matcher(text.strip())
                    .replaceAll(
                        name ->
                            Matcher.quoteReplacement(
                                settings.apply(name.group(1)).orElse(name.group()))));
  }
}
