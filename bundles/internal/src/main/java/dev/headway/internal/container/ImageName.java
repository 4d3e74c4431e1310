package dev.headway.internal.container;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of a container image, with its registry made explicit. */
public record ImageName(String repository, String version) {
  private static final int MAX_LENGTH = 512;
  private static final String DOCKER_HUB = "docker.io";
  private static final String COMPONENT = "[a-z\\d]++(?:(?:\\.|__?+|-++)[a-z\\d]++)*+";

  /** A first component is a registry if it has a dot or a port, or is localhost. */
  private static final Pattern NAME =
      Pattern.compile(
          "(?:(?<registry>localhost|[a-z\\d][a-z\\d-]*+(?:(?:\\.[a-z\\d-]++)++(?::\\d++)?|:\\d++))/)?"
              + "(?<path>"
              + COMPONENT
              + "(?:/"
              + COMPONENT
              + ")*+)"
              + "(?<version>(?::\\w[\\w.-]{0,127})?(?:@sha256:[a-f\\d]{64})?)");

  /**
   * Completes a short name as Docker does. Podman would otherwise search several registries, and
   * read a name such as {@code oci-archive:file} as a file on the worker.
   */
  public static Optional<ImageName> parse(String text) {
    Matcher parts = NAME.matcher(text);
    if (text.length() > MAX_LENGTH || !parts.matches()) {
      return Optional.empty();
    }
    String registry = requireNonNullElse(parts.group("registry"), DOCKER_HUB);
    String path = parts.group("path");
    boolean isOfficial = registry.equals(DOCKER_HUB) && !path.contains("/");
    String version = parts.group("version");
    return Optional.of(
        new ImageName(
            registry + (isOfficial ? "/library/" : "/") + path,
            version.isEmpty() ? ":latest" : version));
  }

  /**
   * Whether the image is in a registry such as {@code ghcr.io}, or below a path such as {@code
   * ghcr.io/shop}.
   */
  public boolean isIn(String registry) {
    return (repository + "/").startsWith(registry.endsWith("/") ? registry : registry + "/");
  }

  @Override
  public String toString() {
    return repository + version;
  }
}
