package dev.headway.internal.s3;

import static java.util.Objects.requireNonNullElse;

import java.net.URL;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The bucket and the key of an object, of a prefix or of a pattern. */
public record ObjectPath(String bucket, String key) {
  public static final String SCHEME = "s3://";

  private static final Pattern URL =
      Pattern.compile("s3://([a-zA-Z\\d][\\w.-]{1,254})(?:/(\\P{Cntrl}{0,1024}))?");

  public static Optional<ObjectPath> parse(String url) {
    Matcher parts = URL.matcher(url);
    return parts.matches()
        ? Optional.of(new ObjectPath(parts.group(1), requireNonNullElse(parts.group(2), "")))
        : Optional.empty();
  }

  /** Returns the path of a name in this folder. */
  public ObjectPath resolve(String name) {
    return new ObjectPath(
        bucket, key.isEmpty() || key.endsWith("/") ? key + name : key + "/" + name);
  }

  /** Whether this is that folder, or is in it. */
  public boolean isIn(ObjectPath folder) {
    return bucket.equals(folder.bucket) && (key + "/").startsWith(folder.resolve("").key);
  }

  @Override
  public String toString() {
    return SCHEME + bucket + "/" + key;
  }
}
