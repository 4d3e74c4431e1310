package dev.headway.internal.project;

/**
 * A jar that a thin archive omits, and that is fetched from a repository.
 *
 * @param path its destination, relative to the project's root
 * @param repositoryPath its location, relative to the root of a Maven repository
 * @param sha1 in lower-case hexadecimal
 */
public record JarDependency(String path, String repositoryPath, String sha1) {
  /** The file in which a thin archive lists its dependencies. */
  public static final String LIST = "app-meta/startup-dependencies.json";
}
