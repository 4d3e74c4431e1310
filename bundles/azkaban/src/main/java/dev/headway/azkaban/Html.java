package dev.headway.azkaban;

import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.commons.text.translate.CharSequenceTranslator;
import org.apache.commons.text.translate.EntityArrays;
import org.apache.commons.text.translate.LookupTranslator;
import org.apache.commons.text.translate.NumericEntityEscaper;

/** Keeps users' text as text in HTML. */
final class Html {
  /**
   * Leaves the apostrophe, which one client looks for in a page. Attributes are in double quotes.
   */
  private static final CharSequenceTranslator MARKUP =
      new LookupTranslator(EntityArrays.BASIC_ESCAPE);

  private static final CharSequenceTranslator TO_ASCII =
      StringEscapeUtils.ESCAPE_HTML4.with(NumericEntityEscaper.above(0x7f));

  private static final Pattern NOT_PLAIN = Pattern.compile("[\"&<>\\P{ASCII}]++");

  private Html() {}

  static String escape(String text) {
    // Clients take any page with these words for the login page.
    return MARKUP.translate(text).replace("Login error", "Login&#32;error");
  }

  /** As Azkaban sends logs. */
  static String escapeToAscii(String text) {
    // The translator is slow, and most of a log needs none of it.
    return NOT_PLAIN.matcher(text).replaceAll(odd -> TO_ASCII.translate(odd.group()));
  }
}
