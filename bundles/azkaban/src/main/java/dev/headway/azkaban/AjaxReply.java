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
 * A JSON reply of Azkaban's API, with its members in insertion order. A refusal adds {@code error}
 * to the members that the handler has already set, because Azkaban's clients expect both.
 */
final class AjaxReply {
  private static final Gson GSON =
      new GsonBuilder().setPrettyPrinting().serializeNulls().disableHtmlEscaping().create();

  /**
   * Matches a member name in pretty-printed JSON: a string at the start of a line, followed by a
   * colon.
   */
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
  AjaxReply withIfPresent(String name, @Nullable Object value) {
    return value == null || List.of().equals(value) ? this : with(name, value);
  }

  /** Adds a list with one object for each item. */
  <T> AjaxReply withEach(String name, Stream<T> items, Function<T, AjaxReply> object) {
    return with(name, items.map(item -> object.apply(item).members()).toList());
  }

  Map<String, @Nullable Object> members() {
    return members;
  }

  /**
   * Lets a handler fill in this reply. If the handler throws a refusal, the members that it has set
   * are kept and {@code error} is added.
   */
  AjaxReply fillWith(Consumer<AjaxReply> route) {
    try {
      route.accept(this);
      return this;
    } catch (RefusedException refusal) {
      return with("error", refusal.getMessage());
    }
  }

  /**
   * Writes the JSON with a space on both sides of each colon, because some clients search the text
   * for {@code "error" : "session"}.
   */
  Reply toReply() {
    return Reply.json(NAME.matcher(GSON.toJson(members)).replaceAll("$1 :"));
  }
}
