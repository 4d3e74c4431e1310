package dev.headway.web.rest.route;

import dev.headway.http.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * One operation of the API, with everything that its OpenAPI description needs.
 *
 * @param path below the API's root, with {@code {names}} for its variables
 * @param input a record: the query of a GET or of an upload, or else the body
 */
public record Route(
    String method,
    String path,
    String id,
    String summary,
    Class<?> input,
    boolean takesZip,
    int status,
    Output output,
    Function<Invocation, Reply> handler) {
  /** What a successful reply holds. */
  public sealed interface Output {}

  /** One record. */
  public record RecordOutput(Class<?> type) implements Output {}

  /** One record, which comes with the status 200 if the request has created nothing. */
  public record NewOrExistingOutput(Class<?> type) implements Output {}

  /** A {@link Page} of records. */
  public record PageOutput(Class<?> type) implements Output {}

  /** Server-sent events, and the record that each name carries. */
  public record EventOutput(Map<String, Class<?>> types) implements Output {}

  /** A file of a media type. */
  public record FileOutput(String type) implements Output {}

  /** No body. */
  public record NoOutput() implements Output {}

  /** Returns the values of the path's variables, if the decoded segments match this route. */
  public Optional<Map<String, String>> match(List<String> segments) {
    String[] own = path.substring(1).split("/", -1);
    Map<String, String> values = new HashMap<>();
    for (int i = 0; i < own.length && own.length == segments.size(); i++) {
      if (own[i].startsWith("{")) {
        values.put(own[i].substring(1, own[i].length() - 1), segments.get(i));
      } else if (!own[i].equals(segments.get(i))) {
        return Optional.empty();
      }
    }
    return own.length == segments.size() ? Optional.of(values) : Optional.empty();
  }
}
