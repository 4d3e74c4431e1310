package dev.headway.tasktracker.os;

import dev.headway.core.Settings;
import dev.headway.internal.settings.StorageSettings;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The AWS credentials of a server that reaches its object store with them. With them a job could
 * read every project's code and logs.
 */
public final class StorageCredentials {
  static final Pattern VARIABLES =
      Pattern.compile(
          "AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|WEB_IDENTITY_TOKEN_FILE|ROLE_ARN|CONTAINER_.*)");

  private StorageCredentials() {}

  public static boolean areInUse(Settings settings) {
    return settings.durable()
        && StorageSettings.LOCATION.isSetIn(settings)
        && !StorageSettings.ACCESS_KEY.isSetIn(settings);
  }

  /** Returns the files and folders that may hold them. */
  public static Stream<Path> files(Path accountHome) {
    return Stream.concat(
        Stream.of(accountHome.resolve(".aws")),
        Stream.of(
                "AWS_SHARED_CREDENTIALS_FILE",
                "AWS_CONFIG_FILE",
                "AWS_WEB_IDENTITY_TOKEN_FILE",
                "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE")
            .map(System::getenv)
            .filter(Objects::nonNull)
            .map(Path::of));
  }
}
