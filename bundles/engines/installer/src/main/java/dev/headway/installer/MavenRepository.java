package dev.headway.installer;

import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.context.Runtimes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.eclipse.aether.AbstractRepositoryListener;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.RepositoryEvent;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.transfer.AbstractTransferListener;
import org.eclipse.aether.transfer.TransferEvent;
import org.eclipse.aether.util.repository.SimpleResolutionErrorPolicy;

/**
 * Downloads jars from Maven Central as Maven itself would, using the mirrors, proxies and local
 * repository in the user's Maven settings.
 */
record MavenRepository(Optional<Path> settings) {
  /**
   * Downloads the jars if necessary, and returns their paths in the local repository, in the same
   * order.
   */
  List<Path> fetch(List<PinnedJar> jars, ProgressBar progress) throws IOException {
    ContextOverrides.Builder overrides =
        ContextOverrides.create()
            .withUserSettings(true)
            .checksumPolicy(ContextOverrides.ChecksumPolicy.FAIL);
    settings.ifPresent(overrides::withUserSettingsXmlOverride);
    try (Context maven = Runtimes.INSTANCE.getRuntime().create(overrides.build())) {
      List<ArtifactRequest> requests =
          jars.stream()
              .map(
                  jar ->
                      new ArtifactRequest(
                          new DefaultArtifact(jar.coordinates()), maven.remoteRepositories(), null))
              .toList();
      DefaultRepositorySystemSession session =
          new DefaultRepositorySystemSession(maven.repositorySystemSession());
      // By default Maven caches a failed download for a day, even after the mirror has been
      // repaired.
      session.setResolutionErrorPolicy(new SimpleResolutionErrorPolicy(false, false));
      reportProgress(session, jars, progress);
      // Resolve one jar first, so that an unreachable repository costs one timeout instead of
      // hundreds.
      maven.repositorySystem().resolveArtifact(session, requests.get(0));
      return maven.repositorySystem().resolveArtifacts(session, requests).stream()
          .map(result -> result.getArtifact().getFile().toPath())
          .toList();
    } catch (ArtifactResolutionException e) {
      throw new IOException(
          e.getResults().stream()
              .filter(result -> !result.isResolved())
              .map(ArtifactResult::getExceptions)
              .flatMap(List::stream)
              .findFirst()
              .orElse(e)
              .getMessage(),
          e);
    }
  }

  private static void reportProgress(
      DefaultRepositorySystemSession session, List<PinnedJar> jars, ProgressBar progress) {
    progress.start(jars.stream().mapToLong(PinnedJar::bytes).sum());
    session.setTransferListener(
        new AbstractTransferListener() {
          @Override
          public void transferProgressed(TransferEvent event) {
            progress.update(event.getResource().getFile(), event.getTransferredBytes());
          }
        });
    session.setRepositoryListener(
        new AbstractRepositoryListener() {
          @Override
          public void artifactResolved(RepositoryEvent event) {
            if (event.getFile() != null) {
              progress.update(event.getFile(), event.getFile().length());
            }
          }
        });
  }
}
