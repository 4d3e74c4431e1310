package dev.headway.runners.warm;

import java.io.PrintStream;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** The settings of the whole JVM that a job can change, as they were before the job. */
final class JvmDefaults {
  private final TimeZone zone = TimeZone.getDefault();
  private final Locale locale = Locale.getDefault();
  private final Properties properties = (Properties) System.getProperties().clone();
  private final PrintStream out = System.out;
  private final PrintStream errors = System.err;
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();

  void restore() {
    System.out.flush();
    System.err.flush();
    System.setOut(out);
    System.setErr(errors);
    System.getProperties().keySet().retainAll(properties.keySet());
    System.getProperties().putAll(properties);
    TimeZone.setDefault(zone);
    Locale.setDefault(locale);
    Thread.currentThread().setContextClassLoader(loader);
  }
}
