package dev.headway.project.text;

/** Distinguishes the quoted parts of a value from the rest, as splitting a command does. */
public final class Quoting {
  private static final char NONE = 0;

  private Quoting() {}

  /** The text with an underscore for each character between quotes. */
  public static String withoutQuoted(String text) {
    StringBuilder rest = new StringBuilder(text);
    scan(rest);
    return rest.toString();
  }

  /** The quote that is still open at the end of the text, or else the empty string. */
  public static String openQuote(String text) {
    char quote = scan(new StringBuilder(text));
    return quote == NONE ? "" : String.valueOf(quote);
  }

  private static char scan(StringBuilder text) {
    char quote = NONE;
    for (int index = 0; index < text.length(); index++) {
      char character = text.charAt(index);
      if (quote == NONE) {
        boolean isApostrophe =
            character == '\'' && index > 0 && Character.isLetter(text.charAt(index - 1));
        quote = (character == '"' || character == '\'') && !isApostrophe ? character : NONE;
      } else if (character == quote) {
        quote = NONE;
      } else {
        text.setCharAt(index, '_');
      }
    }
    return quote;
  }
}
