package dev.headway.azkaban;

import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.commons.text.translate.CharSequenceTranslator;
import org.apache.commons.text.translate.EntityArrays;
import org.apache.commons.text.translate.LookupTranslator;
import org.apache.commons.text.translate.NumericEntityEscaper;

/** Escapes user-supplied text for HTML. */
final class Html {
  /**
   * Does not escape the apostrophe, because one client looks for it in a page. That is safe because
   * attributes are in double quotes.
   */
  private static final CharSequenceTranslator MARKUP =
      new LookupTranslator(EntityArrays.BASIC_ESCAPE);

  private static final CharSequenceTranslator TO_ASCII =
      StringEscapeUtils.ESCAPE_HTML4.with(NumericEntityEscaper.above(0x7f));

  private static final Pattern NOT_PLAIN = Pattern.compile("[\"&<>\\P{ASCII}]++");

  private Html() {}

  static String escape(String text) {
    // Clients treat any page that contains these words as the login page.
    return MARKUP.translate(text).replace("Login error", "Login&#32;error");
  }

  /** Escapes markup and all non-ASCII characters, as Azkaban does when it sends logs. */
  static String escapeToAscii(String text) {
    // The translator is slow, so it is applied only to the characters that need it.
    return NOT_PLAIN.matcher(text).replaceAll(odd -> TO_ASCII.translate(odd.group()));
  }
}
