package dev.headway.azkaban;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.headway.core.RefusedException;
import dev.headway.http.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object of Azkaban's API, with its members in the order they were given. A refusal adds its
 * {@code error} to those that the route had set by then, which is what Azkaban's clients expect.
 */
final class AjaxReply {
  private static final Gson GSON =
      new GsonBuilder().setPrettyPrinting().serializeNulls().disableHtmlEscaping().create();

  /** In pretty-printed JSON, a string at the start of a line with a colon after it. */
  private static final Pattern NAME =
      Pattern.compile("^( *+\"(?:[^\"\\\\]++|\\\\.)*+\"):", Pattern.MULTILINE | Pattern.UNIX_LINES);

  private final Map<String, @Nullable Object> members = new LinkedHashMap<>();

  static AjaxReply error(String message) {
    return new AjaxReply().with("error", message);
  }

  /** The value is text, a number, a boolean, null, or a list or map of those. */
  AjaxReply with(String name, @Nullable Object value) {
    members.put(name, value);
    return this;
  }

  /** Leaves the member out if the value is null or an empty list. */
  AjaxReply withIfAny(String name, @Nullable Object value) {
    return value == null || List.of().equals(value) ? this : with(name, value);
  }

  /** A list with one object for each item. */
  <T> AjaxReply withEach(String name, Stream<T> items, Function<T, AjaxReply> object) {
    return with(name, items.map(item -> object.apply(item).members()).toList());
  }

  Map<String, @Nullable Object> members() {
    return members;
  }

  /** Lets a route fill this in; or as much of it as the route had when it was refused. */
  AjaxReply filledBy(Consumer<AjaxReply> route) {
    try {
      route.accept(this);
      return this;
    } catch (RefusedException refusal) {
      return with("error", refusal.getMessage());
    }
  }

  /**
   * With a space on both sides of each colon: some clients search the text for {@code "error" :
   * "session"}.
   */
  Reply toReply() {
    return Reply.json(NAME.matcher(GSON.toJson(members)).replaceAll("$1 :"));
  }
}
