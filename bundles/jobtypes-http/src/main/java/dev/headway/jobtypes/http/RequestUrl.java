package dev.headway.jobtypes.http;

import dev.headway.core.jobtype.ConnectionSettings;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Builds a job's URL. A value can never add a part to its path, a parameter to its query or a host.
 * No message quotes the result, which may hold a secret.
 */
final class RequestUrl {
  private static final Pattern ABSOLUTE = Pattern.compile("(?i)https?://");
  private static final Pattern IN_AUTHORITY = Pattern.compile("(?i)https?://[^/?#]*+");

  /**
   * Matches what a URL cannot contain as it is, such as a space or a percent sign that starts no
   * escape.
   */
  private static final Pattern ILLEGAL =
      Pattern.compile("[^\\w.~:/?#@!$&'()*+,;=%\\[\\]-]|%(?!\\p{XDigit}{2})");

  private RequestUrl() {}

  static boolean isHttp(String url) {
    return ABSOLUTE.matcher(url).lookingAt();
  }

  static URI of(TaskContext task, Optional<ConnectionSettings> connection, Template template)
      throws InvalidJobException {
    String own =
        template.fill(
            HttpJobType.URL, task.property(HttpJobType.URL).orElse(""), RequestUrl::escape);
    String url = connection.isEmpty() || isHttp(own) ? own : join(connection.get().url(), own);
    String query =
        task.propertiesUnder("query.").entrySet().stream()
            .map(
                parameter ->
                    Template.percentEncode(parameter.getKey())
                        + "="
                        + template.escaped(
                            parameter.getValue(), Template.percentEncode(parameter.getValue())))
            .collect(Collectors.joining("&"));
    URI result = parse(withQuery(url.replaceFirst("(?s)#.*", ""), query));
    if (connection.isPresent() && !origin(result).equals(origin(parse(connection.get().url())))) {
      throw new InvalidJobException(
          "'url' is on another server than the connection %s, whose credentials are not sent there. Write only a path, or give the job an empty 'connection'."
              .formatted(connection.get().name()));
    }
    return result;
  }

  private static String escape(CharSequence before, String name, String value)
      throws InvalidJobException {
    if (before.isEmpty() && (isHttp(value) || value.startsWith("/"))) {
      return value.strip();
    }
    if (IN_AUTHORITY.matcher(before).matches()) {
      if (!value.matches("[\\w.-]++(?::\\d++)?|\\[[\\p{XDigit}:.]++](?::\\d++)?")) {
        throw new InvalidJobException(
            "'url' has ${%s} in the place of a host, and its value is not one.".formatted(name));
      }
      return value;
    }
    // A server would take these for another path, such as that of a whole collection.
    if (value.matches("\\.{0,2}")
        && before.chars().noneMatch(unit -> unit == '?')
        && (before.isEmpty() || before.charAt(before.length() - 1) == '/')) {
      throw new InvalidJobException(
          "'url' has ${%s} as a part of its path, and its value is '%s'.".formatted(name, value));
    }
    return Template.percentEncode(value);
  }

  private static String join(String base, String own) {
    String[] ofBase = base.split("\\?", 2);
    String joined =
        own.isEmpty() || own.startsWith("?")
            ? ofBase[0] + own
            : ofBase[0].replaceFirst("/$", "") + "/" + own.replaceFirst("^/", "");
    return withQuery(joined, ofBase.length > 1 ? ofBase[1] : "");
  }

  private static String withQuery(String url, String query) {
    return query.isEmpty() ? url : url + (url.contains("?") ? "&" : "?") + query;
  }

  static URI parse(String url) throws InvalidJobException {
    try {
      Matcher authority = IN_AUTHORITY.matcher(url);
      if (authority.lookingAt()) {
        URI uri =
            new URI(
                authority.group()
                    + ILLEGAL
                        .matcher(
                            url.substring(authority.end()).replace("[", "%5B").replace("]", "%5D"))
                        .replaceAll(illegal -> Template.percentEncode(illegal.group())));
        if (uri.getHost() != null && uri.getUserInfo() == null) {
          return uri;
        }
      }
    } catch (URISyntaxException e) {
      // The exception below describes a valid URL.
    }
    throw new InvalidJobException(
        "'url' must start with https:// or http:// and a host, with no user before it. With a connection, it can be a path.");
  }

  static String origin(URI url) {
    int usualPort = url.getScheme().equalsIgnoreCase("https") ? 443 : 80;
    return (url.getScheme() + "://" + url.getHost()).toLowerCase(Locale.ROOT)
        + (url.getPort() < 0 || url.getPort() == usualPort ? "" : ":" + url.getPort());
  }
}
