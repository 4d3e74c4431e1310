package dev.headway.tasktracker.types;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.osgi.framework.BundleException;

/**
 * Converts the errors of Felix and of a bundle's own code to short messages for the bundle's
 * author.
 */
public final class BundleErrorMessages {
  private static final Pattern PACKAGE =
      Pattern.compile("\\(osgi\\.wiring\\.package=([\\w.]+)\\)(?:\\(version>=([\\w.]+)\\))?");
  private static final Pattern JAVA =
      Pattern.compile("\\(osgi\\.ee=JavaSE\\)\\(version=([\\d.]+)\\)");
  private static final Pattern BUNDLE =
      Pattern.compile("\\(osgi\\.wiring\\.(?:bundle|host)=([\\w.-]+)\\)");

  private BundleErrorMessages() {}

  static String of(BundleException failure) {
    String message = String.valueOf(failure.getMessage());
    Matcher java = JAVA.matcher(message);
    Matcher missing = PACKAGE.matcher(message);
    Matcher bundle = BUNDLE.matcher(message);
    if (java.find()) {
      return "It needs Java %s, and Headway runs on Java %d."
          .formatted(java.group(1), Runtime.version().feature());
    }
    if (missing.find()) {
      String name = missing.group(1) + (missing.group(2) == null ? "" : " " + missing.group(2));
      return name.startsWith("dev.headway.")
          ? "It was built for another release of Headway: it needs the package %s.".formatted(name)
          : "It needs the package %s, which Headway does not provide. Put that library inside the bundle."
              .formatted(name);
    }
    if (bundle.find()) {
      return "It needs the bundle %s, which Headway does not provide.".formatted(bundle.group(1));
    }
    return failure.getCause() == null
        ? "It cannot be started: " + message
        : "It failed as it started: " + ofThrown(failure);
  }

  /** Describes an exception's root cause and the source line that threw it. */
  public static String ofThrown(Throwable thrown) {
    Throwable root = thrown;
    for (int depth = 0; root.getCause() != null && depth < 100; depth++) {
      root = root.getCause();
    }
    String place =
        Arrays.stream(root.getStackTrace())
            .filter(frame -> frame.getModuleName() == null && frame.getFileName() != null)
            .findFirst()
            .map(frame -> " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")")
            .orElse("");
    String message = root.getMessage();
    return root.getClass().getSimpleName()
        + (message == null ? "" : ": " + message.strip().lines().findFirst().orElse(""))
        + place;
  }
}
