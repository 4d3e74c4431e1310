package dev.headway.runtime;

import static java.util.Objects.requireNonNullElse;

/** The release of Headway that is running. */
public final class Release {
  private Release() {}

  /**
   * Returns the version in this jar's manifest, or "unknown" if the classes are not loaded from a
   * jar.
   */
  public static String version() {
    return requireNonNullElse(Release.class.getPackage().getImplementationVersion(), "unknown");
  }
}
