package dev.headway.jobtypes.http;

import dev.headway.core.jobtype.InvalidJobException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;

/** Builds the text of a request's body, with each value escaped for the body's media type. */
final class RequestBodyText {
  private static final Pattern JSON_VALUE =
      Pattern.compile(
          "(?s)\\s*+(?:true|false|null|-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][-+]?\\d++)?)\\s*+");

  private RequestBodyText() {}

  /** Returns the media type of a body for which the job sets none. */
  static String typeOf(String body) {
    String text = body.strip();
    if (text.matches("(?s)[{\\[].*")) {
      return "application/json";
    }
    if (text.matches("(?s)<.*>")) {
      return "application/xml";
    }
    return text.matches("[\\w.%\\[\\]-]+=\\S*")
        ? "application/x-www-form-urlencoded"
        : "text/plain; charset=utf-8";
  }

  static String fill(Template template, String body, String mediaType) throws InvalidJobException {
    String type = mediaType.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    return template.fill(
        HttpJobType.BODY,
        body,
        (before, name, value) -> {
          if (type.endsWith("json")) {
            return inJson(before, name, value);
          }
          if (type.endsWith("xml")) {
            return StringEscapeUtils.escapeXml10(value);
          }
          return type.equals("application/x-www-form-urlencoded")
              ? Template.percentEncode(value)
              : value;
        });
  }

  private static String inJson(CharSequence before, String name, String value)
      throws InvalidJobException {
    boolean isInString = false;
    for (int i = 0; i < before.length(); i += isInString && before.charAt(i) == '\\' ? 2 : 1) {
      isInString ^= before.charAt(i) == '"';
    }
    if (isInString) {
      return StringEscapeUtils.escapeJson(value);
    }
    if (!JSON_VALUE.matcher(value).matches() && !isOneStructure(value.strip())) {
      throw new InvalidJobException(
          "'body' has ${%s} outside quotes, and its value is not a number, true, false, null, an object or an array. For text, write \"${%1$s}\"."
              .formatted(name));
    }
    return value;
  }

  /**
   * Returns whether the text is an object or an array that closes only at its end, so that it
   * cannot add members to the JSON around it.
   */
  private static boolean isOneStructure(String text) {
    int depth = 0;
    boolean isInString = false;
    for (int i = 0; i < text.length(); i += isInString && text.charAt(i) == '\\' ? 2 : 1) {
      char next = text.charAt(i);
      isInString ^= next == '"';
      depth += isInString ? 0 : "{[".indexOf(next) >= 0 ? 1 : "}]".indexOf(next) >= 0 ? -1 : 0;
      if (depth <= 0) {
        return depth == 0 && i > 0 && i == text.length() - 1;
      }
    }
    return false;
  }
}
