package dev.headway.core.project;

import org.jspecify.annotations.Nullable;

/**
 * One uploaded version of a project. A version never changes.
 *
 * @param projectId the project's id
 * @param projectName the project's name
 * @param version the version's number within the project
 * @param archiveHash the SHA-256 of the project's zip, in hexadecimal
 * @param uploadedBy the name of the user who uploaded the version
 * @param uploadTime when it was uploaded, in epoch milliseconds
 * @param environment the environment of its {@code headway.yaml} that it got, or null if it got
 *     none
 * @param commit the Git commit that it was uploaded from, or null if that is unknown
 */
public record ProjectVersion(
    long projectId,
    String projectName,
    int version,
    String archiveHash,
    String uploadedBy,
    long uploadTime,
    @Nullable String environment,
    @Nullable Commit commit) {

  /**
   * The state of a Git working tree.
   *
   * @param id the hash of the commit that was checked out
   * @param isClean whether the tree had no uncommitted changes and no untracked files
   */
  public record Commit(String id, boolean isClean) {}

  /** Creates a version with no environment and no known commit. */
  public ProjectVersion(
      long projectId,
      String projectName,
      int version,
      String archiveHash,
      String uploadedBy,
      long uploadTime) {
    this(projectId, projectName, version, archiveHash, uploadedBy, uploadTime, null, null);
  }
}
