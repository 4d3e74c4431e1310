package dev.headway.internal.s3;

import dev.headway.internal.component.OptionalBundle;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;
import org.osgi.framework.BundleContext;

/**
 * A client of S3, or of a service with its API. The message of each failure names the path and the
 * cause.
 */
@ProviderType
public interface ObjectStore extends AutoCloseable {

  /** Creates clients. Creating one makes no request to the store. */
  interface Factory {
    ObjectStore open(Access access);

    /** Returns a factory that starts the optional bundle only when it creates a client. */
    static Factory ofBundle(BundleContext context) {
      return access -> OptionalBundle.S3.service(context, Factory.class).open(access);
    }
  }

  /**
   * How to reach a store.
   *
   * @param endpoint empty for Amazon's own
   * @param accessKey empty for the usual chain of credentials
   */
  record Access(
      Optional<URI> endpoint,
      Optional<String> region,
      Optional<String> accessKey,
      String secretKey) {
    /** Parses the URL of an endpoint. */
    public static Optional<URI> endpointOf(String url) {
      return Optional.of(url)
          .filter(
              any ->
                  url.matches(
                      "https?://(?:[a-zA-Z\\d.-]+|\\[[\\da-fA-F:]+:[\\da-fA-F]+])(?::\\d{1,5})?(?:/[\\w./-]*)?"))
          .map(URI::create);
    }

    @Override
    public String toString() {
      return "Access[" + endpoint + "]";
    }
  }

  /**
   * One page of a listing.
   *
   * @param keys the keys of objects, and those of folders, which end with a slash
   */
  record Page(List<String> keys, Optional<String> next) {}

  /** Writes an object. The store checks its content against a checksum. */
  void put(ObjectPath path, Path file) throws IOException;

  /** Returns exactly the bytes that were asked for. */
  byte[] read(ObjectPath path, long offset, int length) throws IOException;

  InputStream open(ObjectPath path) throws IOException;

  /** Succeeds if there is no such object. */
  void delete(ObjectPath path) throws IOException;

  /** Lists what starts with a prefix, up to the next slash. */
  Page list(ObjectPath prefix, Optional<String> page) throws IOException;

  @Override
  void close();
}
