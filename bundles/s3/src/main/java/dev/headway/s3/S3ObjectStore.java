package dev.headway.s3;

import dev.headway.internal.io.Hashes;
import dev.headway.internal.s3.ObjectPath;
import dev.headway.internal.s3.ObjectStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Makes the requests, and words their failures. */
final class S3ObjectStore implements ObjectStore {
  private final Supplier<S3Client> builder;
  private @Nullable S3Client client;

  S3ObjectStore(Supplier<S3Client> builder) {
    this.builder = builder;
  }

  @Override
  public void put(ObjectPath path, Path file) throws IOException {
    String checksum =
        Base64.getEncoder().encodeToString(HexFormat.of().parseHex(Hashes.of(file, "MD5")));
    var unused =
        call(
            "written",
            path,
            s3 ->
                s3.putObject(
                    request ->
                        request
                            .bucket(path.bucket())
                            .key(path.key())
                            .contentMD5(checksum)
                            .contentType("application/octet-stream"),
                    RequestBody.fromFile(file)));
  }

  @Override
  public byte[] read(ObjectPath path, long offset, int length) throws IOException {
    byte[] bytes =
        call(
            "read",
            path,
            s3 ->
                s3.getObjectAsBytes(
                        request ->
                            request
                                .bucket(path.bucket())
                                .key(path.key())
                                .range("bytes=" + offset + "-" + (offset + length - 1)))
                    .asByteArrayUnsafe());
    if (bytes.length != length) {
      throw new IOException(
          "%s cannot be read: the store sent %d bytes in place of %d."
              .formatted(path, bytes.length, length));
    }
    return bytes;
  }

  @Override
  public InputStream open(ObjectPath path) throws IOException {
    return call(
        "read", path, s3 -> s3.getObject(request -> request.bucket(path.bucket()).key(path.key())));
  }

  @Override
  public void delete(ObjectPath path) throws IOException {
    try {
      var unused =
          call(
              "deleted",
              path,
              s3 -> s3.deleteObject(request -> request.bucket(path.bucket()).key(path.key())));
    } catch (FileNotFoundException e) {
      // Amazon S3 reports success for a missing object, but not every store does.
    }
  }

  @Override
  public Page list(ObjectPath prefix, Optional<String> page) throws IOException {
    ListObjectsV2Response listing =
        call(
            "listed",
            prefix,
            s3 ->
                s3.listObjectsV2(
                    request ->
                        request
                            .bucket(prefix.bucket())
                            .prefix(prefix.key())
                            .delimiter("/")
                            .encodingType(EncodingType.URL)
                            .continuationToken(page.orElse(null))));
    return new Page(
        Stream.concat(
                listing.contents().stream().map(S3Object::key),
                listing.commonPrefixes().stream().map(CommonPrefix::prefix))
            .toList(),
        Optional.ofNullable(listing.nextContinuationToken()).filter(token -> !token.isEmpty()));
  }

  private <T> T call(String verb, ObjectPath path, Function<S3Client, T> request)
      throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    // The SDK loads its providers of credentials by name when they are first used.
    thread.setContextClassLoader(S3ObjectStore.class.getClassLoader());
    try {
      return request.apply(client());
    } catch (NoSuchKeyException e) {
      throw new FileNotFoundException(
          "%s cannot be %s: there is no such object.".formatted(path, verb));
    } catch (SdkException | UncheckedIOException | IllegalArgumentException e) {
      throw new IOException(
          "%s cannot be %s: %s".formatted(path, verb, explain(e).replaceFirst("\\.?$", ".")), e);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private synchronized S3Client client() {
    if (client == null) {
      client = builder.get();
    }
    return client;
  }

  /** The SDK's messages end with the id of the request, which would make each one new. */
  private static String explain(RuntimeException fault) {
    if (fault instanceof S3Exception refusal && refusal.awsErrorDetails().errorMessage() != null) {
      return "%s (%s)"
          .formatted(
              refusal.awsErrorDetails().errorMessage().replaceFirst("\\.$", ""),
              refusal.awsErrorDetails().errorCode());
    }
    String message = String.valueOf(fault.getMessage());
    if (message.startsWith("Unable to load credentials")) {
      return "no AWS credentials were found";
    }
    return fault instanceof S3Exception refusal
        ? "the store answered " + refusal.statusCode()
        : message.replaceFirst(" \\(SDK Attempt Count.*", "");
  }

  @Override
  public synchronized void close() {
    if (client != null) {
      client.close();
    }
  }
}
