package dev.headway.internal.project;

/**
 * A jar that a thin archive leaves out, to be fetched from a repository.
 *
 * @param path where it goes, from the project's root
 * @param repositoryPath where it is, from the root of a Maven repository
 * @param sha1 in lower-case hexadecimal
 */
public record JarDependency(String path, String repositoryPath, String sha1) {
  /** The file in which an archive lists them. */
  public static final String LIST = "app-meta/startup-dependencies.json";
}
