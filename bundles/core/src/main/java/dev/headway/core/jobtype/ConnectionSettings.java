package dev.headway.core.jobtype;

import java.util.regex.Pattern;

/**
 * A connection that an admin has stored: the address of a database or a service, and how to log in
 * to it. A part that is not set is the empty string.
 *
 * @param name the name by which jobs refer to it
 * @param url for example {@code jdbc:postgresql://db/shop} or {@code https://example.org/api}
 * @param driver the absolute paths of the jars, or folders of jars, that hold its JDBC driver,
 *     separated by commas
 */
public record ConnectionSettings(
    String name, String url, String user, String password, String driver) {
  /** The job property that names a connection. */
  public static final String KEY = "connection";

  private static final Pattern NAME = Pattern.compile("[A-Za-z]\\w{0,63}");

  /** Returns whether a connection can have this name. */
  public static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  /** Leaves out the URL and the password, so that the result is safe to log. */
  @Override
  public String toString() {
    return "ConnectionSettings[" + name + "]";
  }
}
