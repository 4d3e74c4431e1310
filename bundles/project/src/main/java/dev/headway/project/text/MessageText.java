package dev.headway.project.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Formats a user's text and numbers for a message, and keeps the message to one readable line. */
public final class MessageText {
  private static final int MAX_QUOTE_LENGTH = 120;
  private static final int MAX_CYCLE_NAMES = 20;
  private static final Pattern COMMENT = Pattern.compile("#|(?<!:)//|\\h(--|;|!|/\\*)");

  private MessageText() {}

  /** Quotes the text, cut short if it is long, and with invisible characters spelt out. */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("'");
    int index = 0;
    while (index < Math.min(text.length(), MAX_QUOTE_LENGTH)) {
      int character = text.codePointAt(index);
      if (isInvisible(character)) {
        quoted.append(nameOf(character));
      } else {
        quoted.appendCodePoint(character);
      }
      index += Character.charCount(character);
    }
    return quoted.append(index < text.length() ? "...'" : "'").toString();
  }

  /** Whether the text has a character such as a no-break space, that an editor does not show. */
  public static boolean hasInvisible(String text) {
    for (int index = 0; index < text.length(); index++) {
      if (text.charAt(index) > '~' && isInvisible(text.charAt(index))) {
        return true;
      }
    }
    return false;
  }

  public static String withoutInvisible(String text) {
    return text.codePoints()
        .filter(character -> !isInvisible(character))
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }

  /**
   * Returns a sentence to append, with a leading space, if a value seems to end in a comment.
   * Otherwise returns the empty string.
   */
  public static String commentAdvice(String value) {
    return COMMENT.matcher(value).find()
        ? " A comment after the value is read as part of it, so put it on a line of its own,"
            + " after '#'."
        : "";
  }

  public static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** Writes {@code a -> b -> a} for the cycle of a and b. The end of a long cycle is omitted. */
  public static String cycle(List<String> names) {
    List<String> shown = new ArrayList<>(names.subList(0, Math.min(names.size(), MAX_CYCLE_NAMES)));
    if (shown.size() < names.size()) {
      shown.add("(" + count(names.size() - shown.size()) + " more)");
    }
    shown.add(names.get(0));
    return String.join(" -> ", shown);
  }

  /** Describes a character, as in {@code <U+00A0 no-break space>}. */
  private static String nameOf(int character) {
    return String.format(
        "<U+%04X%s>",
        character,
        Character.isISOControl(character)
            ? ""
            : " " + Character.getName(character).toLowerCase(Locale.ROOT));
  }

  private static boolean isInvisible(int character) {
    return Character.isISOControl(character)
        || Character.getType(character) == Character.FORMAT
        || (character != ' ' && Character.isSpaceChar(character));
  }
}
