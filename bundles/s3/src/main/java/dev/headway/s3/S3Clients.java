package dev.headway.s3;

import dev.headway.internal.s3.ObjectStore;
import java.time.Duration;
import org.osgi.service.component.annotations.Component;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Configures the SDK's client. */
@Component
public final class S3Clients implements ObjectStore.Factory {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration READ_TIMEOUT = Duration.ofSeconds(20);

  @Override
  public ObjectStore open(ObjectStore.Access access) {
    return new S3ObjectStore(() -> build(access));
  }

  private static S3Client build(ObjectStore.Access access) {
    boolean isAmazon =
        access.endpoint().isEmpty()
            && System.getenv("AWS_ENDPOINT_URL") == null
            && System.getenv("AWS_ENDPOINT_URL_S3") == null;
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(CONNECT_TIMEOUT)
                    .socketTimeout(READ_TIMEOUT))
            .credentialsProvider(
                access.accessKey().isPresent()
                    ? StaticCredentialsProvider.create(
                        AwsBasicCredentials.create(access.accessKey().get(), access.secretKey()))
                    : DefaultCredentialsProvider.builder().build())
            .region(access.region().map(Region::of).orElseGet(S3Clients::defaultRegion))
            .crossRegionAccessEnabled(isAmazon)
            // Other stores seldom have a host name for each bucket, and many lack the SDK's newer
            // checksums.
            .forcePathStyle(!isAmazon)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            // Every caller tries again by itself, and a user should not wait long for a log that
            // cannot be read.
            .overrideConfiguration(
                configuration -> configuration.retryStrategy(retries -> retries.maxAttempts(2)));
    access.endpoint().ifPresent(builder::endpointOverride);
    return builder.build();
  }

  /**
   * The machine's own region is not looked up, because the client follows a bucket to its region
   * anyway.
   */
  private static Region defaultRegion() {
    try {
      return new AwsRegionProviderChain(
              new SystemSettingsRegionProvider(), new AwsProfileRegionProvider())
          .getRegion();
    } catch (SdkException notSet) {
      return Region.US_EAST_1;
    }
  }
}
