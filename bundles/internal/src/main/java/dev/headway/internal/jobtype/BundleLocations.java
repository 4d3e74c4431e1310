package dev.headway.internal.jobtype;

/**
 * Distinguishes drop-in bundles, which a worker's deployer has installed, from all other bundles.
 */
public final class BundleLocations {
  /** The prefix of the location of every drop-in bundle. */
  public static final String DROP_IN = "headway:";

  private BundleLocations() {}

  public static boolean isDropIn(String location) {
    return location.startsWith(DROP_IN);
  }
}
