package dev.headway.run;

import java.security.SecureRandom;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.List;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.SAXException;

/**
 * Initialises the slow parts of the JDK that every start needs, on a second core while Felix
 * installs the bundles.
 */
final class JdkWarmUp {
  private JdkWarmUp() {}

  static void start() {
    Thread thread = new Thread(JdkWarmUp::run, "warm-up");
    thread.setDaemon(true);
    thread.start();
  }

  private static void run() {
    try {
      SAXParserFactory.newInstance().newSAXParser();
    } catch (ParserConfigurationException | SAXException e) {
      // Declarative Services reports this when it needs the parser.
    }
    var unused =
        List.of(
            Calendar.getInstance(),
            ZonedDateTime.now(ZoneId.systemDefault()),
            new SecureRandom().nextInt());
  }
}
