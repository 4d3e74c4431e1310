package dev.headway.jobtracker.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.Settings;
import dev.headway.core.project.Finding;
import dev.headway.core.project.Location;
import dev.headway.internal.project.JarDependency;
import dev.headway.internal.settings.UploadSettings;
import dev.headway.internal.store.ArchiveStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * Fetches the jars that a thin archive leaves out. That is done at upload, so that no run depends
 * on the repository.
 */
final class ThinArchiveFetcher {

  private static final int FETCH_TIMEOUT_MILLIS = 60_000;

  private final ArchiveStore store;
  private final Optional<String> repository;

  ThinArchiveFetcher(Settings settings, ArchiveStore store) {
    this.store = store;
    this.repository =
        UploadSettings.DEPENDENCY_REPOSITORY
            .from(settings)
            .map(url -> url.endsWith("/") ? url : url + "/");
  }

  /**
   * Fetches the jars that are not stored yet. Stops at the first failure and returns it, because
   * the remaining jars would most likely fail just as slowly and for the same reason.
   */
  Optional<Finding> fetch(List<JarDependency> dependencies) {
    return dependencies.stream()
        .filter(jar -> !store.hasJar(jar.sha1()))
        .flatMap(jar -> fetch(jar).stream())
        .findFirst()
        .map(fault -> Finding.error(Location.of(JarDependency.LIST), fault));
  }

  private Optional<String> fetch(JarDependency jar) {
    if (repository.isEmpty()) {
      return Optional.of(
          "%s is left out, and there is no repository to fetch it from. Put it in the zip, or set %s."
              .formatted(jar.path(), UploadSettings.DEPENDENCY_REPOSITORY));
    }
    try (InputStream content = open(URI.create(repository.get() + jar.repositoryPath()).toURL())) {
      return store.putJar(jar.sha1(), content)
          ? Optional.empty()
          : Optional.of(
              "The repository's %s does not have the sha1 that is listed for it."
                  .formatted(jar.repositoryPath()));
    } catch (FileNotFoundException e) {
      return Optional.of("The repository has no %s.".formatted(jar.repositoryPath()));
    } catch (IOException | IllegalArgumentException e) {
      // The repository's URL may contain a password, which the uploader must not see.
      return Optional.of(
          "%s could not be fetched: %s"
              .formatted(jar.repositoryPath(), e.toString().replace(repository.get(), "")));
    }
  }

  private static InputStream open(URL url) throws IOException {
    URLConnection connection = url.openConnection();
    connection.setConnectTimeout(FETCH_TIMEOUT_MILLIS);
    connection.setReadTimeout(FETCH_TIMEOUT_MILLIS);
    if (url.getUserInfo() != null) {
      connection.setRequestProperty(
          "Authorization",
          "Basic "
              + Base64.getEncoder()
                  .encodeToString(URI.create(url.toString()).getUserInfo().getBytes(UTF_8)));
    }
    return connection.getInputStream();
  }
}
