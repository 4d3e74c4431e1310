package dev.headway.runners.http;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Translates the usual environment variables for a proxy, which Java does not read, into its system
 * properties.
 */
final class ProxyVariables {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:https?://)?(?:[^@/]*@)?([\\w.-]+)(?::(\\d{1,5}))?/?");

  private ProxyVariables() {}

  static Map<String, String> toSystemProperties(Map<String, String> variables) {
    Map<String, String> properties = new HashMap<>();
    for (String scheme : List.of("http", "https")) {
      Matcher address = ADDRESS.matcher(variable(variables, scheme + "_proxy"));
      if (address.matches()) {
        properties.put(scheme + ".proxyHost", address.group(1));
        properties.put(scheme + ".proxyPort", requireNonNullElse(address.group(2), "80"));
      }
    }
    if (!properties.isEmpty()) {
      properties.put(
          "http.nonProxyHosts",
          Stream.concat(
                  Stream.of("localhost", "127.*", "[::1]"),
                  Pattern.compile("[,\\s]+")
                      .splitAsStream(variable(variables, "no_proxy"))
                      .filter(host -> !host.isEmpty())
                      .map(host -> host.replaceFirst("^\\*?\\.", ""))
                      .flatMap(host -> Stream.of(host, "*." + host)))
              .collect(Collectors.joining("|")));
    }
    return properties;
  }

  private static String variable(Map<String, String> variables, String name) {
    return variables
        .getOrDefault(name, variables.getOrDefault(name.toUpperCase(Locale.ROOT), ""))
        .strip();
  }
}
