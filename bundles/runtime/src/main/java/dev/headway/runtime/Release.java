package dev.headway.runtime;

import static java.util.Objects.requireNonNullElse;

/** The release of Headway that is running. */
public final class Release {
  private Release() {}

  /** From the manifest of this jar, so it is unknown where classes are not loaded from one. */
  public static String version() {
    return requireNonNullElse(Release.class.getPackage().getImplementationVersion(), "unknown");
  }
}
