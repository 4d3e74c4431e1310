package dev.headway.internal.jobtype;

/** Tells the bundles that a worker's deployer has installed from all others. */
public final class BundleLocations {
  /** How the location of each such bundle starts. */
  public static final String DROP_IN = "headway:";

  private BundleLocations() {}

  public static boolean isDropIn(String location) {
    return location.startsWith(DROP_IN);
  }
}
