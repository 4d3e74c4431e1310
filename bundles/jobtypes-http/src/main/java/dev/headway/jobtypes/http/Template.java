package dev.headway.jobtypes.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.jobtype.InvalidJobException;
import java.net.URLEncoder;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A URL or a body with {@code ${name}} references. They are filled in here instead of by
 * substitution, so that each value can be escaped for its place.
 */
final class Template {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([\\p{L}\\d_.]++)}");
  private static final Pattern EXPRESSION =
      Pattern.compile("\\$\\(\\s*+(?:new\\s|logical\\b|\\$\\{)|\\$\\{[\\w.]*+\\$\\{");

  /** Escapes a value, given the text that comes before it. */
  interface Escaper {
    String escape(CharSequence before, String name, String value) throws InvalidJobException;
  }

  private final Map<String, String> properties;

  /**
   * The values that escaping has changed, by their escaped forms. The worker masks a secret only in
   * its own form.
   */
  private final Map<String, String> originals = new TreeMap<>();

  Template(Map<String, String> properties) {
    this.properties = properties;
  }

  static void refuseExpression(String key, String text) throws InvalidJobException {
    if (EXPRESSION.matcher(text).find()) {
      throw new InvalidJobException(
          "'%s' can refer to keys, but cannot compute. Put the expression in a key of its own, and write ${KEY}."
              .formatted(key));
    }
  }

  String fill(String key, String text, Escaper escaper) throws InvalidJobException {
    refuseExpression(key, text);
    StringBuilder filled = new StringBuilder();
    Matcher reference = REFERENCE.matcher(text);
    int copied = 0;
    while (reference.find()) {
      String name = reference.group(1);
      String value = properties.get(name);
      if (value == null || name.equals(HttpJobType.URL) || name.equals(HttpJobType.BODY)) {
        throw new InvalidJobException(
            value == null
                ? "'%s' uses ${%s}, which is not defined.".formatted(key, name)
                : "'%s' cannot use ${%s}, which is the job's own key. Give the value another name."
                    .formatted(key, name));
      }
      filled.append(text, copied, reference.start());
      filled.append(escaped(value, escaper.escape(filled, name, value)));
      copied = reference.end();
    }
    return filled.append(text, copied, text.length()).toString();
  }

  /** Records the escaped form of a value, and returns it. */
  String escaped(String value, String form) {
    if (!form.equals(value)) {
      originals.put(form, value);
    }
    return form;
  }

  Map<String, String> originals() {
    return originals;
  }

  static String percentEncode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
