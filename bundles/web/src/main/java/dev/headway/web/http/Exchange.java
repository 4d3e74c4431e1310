package dev.headway.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.project.ProjectReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.http.MultiPart;
import org.eclipse.jetty.http.MultiPartConfig;
import org.eclipse.jetty.http.MultiPartFormData;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.FormFields;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Fields;
import org.jspecify.annotations.Nullable;

/**
 * One request. Its body is read only when a route asks for it, and only within the limit for its
 * kind.
 */
public final class Exchange implements AutoCloseable {
  /** Attributes of a request that a standby has forwarded. */
  public static final String CLIENT_ADDRESS = "headway.client.address";

  public static final String CLIENT_HOST = "headway.client.host";

  private static final int LONGEST_TEXT = 10 << 20;
  private static final String TEXT_LIMIT = "A form or a JSON body can be up to 10 MB.";
  private static final String ZIP_LIMIT = "A project's zip can be up to 4 GB.";
  private static final int MOST_FORM_FIELDS = 100_000;
  private static final int MOST_PARTS = 100;
  private static final int LONGEST_TEXT_PART = 64 * 1024;
  private static final long LONGEST_MULTIPART = ProjectReader.MAX_ARCHIVE_BYTES + LONGEST_TEXT;

  private final Request request;

  /** Where an upload waits. */
  private final Path spool;

  private @Nullable Path spooled;

  Exchange(Request request, Path spool) {
    this.request = request;
    this.spool = spool;
  }

  public String method() {
    return request.getMethod();
  }

  public boolean isPost() {
    return method().equals("POST");
  }

  /** As it was sent, so that an encoded slash can be told from one between segments. */
  public String path() {
    return requireNonNullElse(request.getHttpURI().getPath(), "/");
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(
        name.equals("Host") && request.getAttribute(CLIENT_HOST) instanceof String host
            ? host
            : request.getHeaders().get(name));
  }

  public Optional<String> cookie(String name) {
    return Request.getCookies(request).stream()
        .filter(cookie -> cookie.getName().equals(name))
        .map(HttpCookie::getValue)
        .findFirst();
  }

  public String clientAddress() {
    return request.getAttribute(CLIENT_ADDRESS) instanceof String address
        ? address
        : Request.getRemoteAddr(request);
  }

  public Parameters query() {
    return new Parameters(read(() -> firstValues(Request.extractQueryParameters(request, UTF_8))));
  }

  public Form form() {
    Map<String, String> parameters = new LinkedHashMap<>(query().all());
    // Azkaban's API document has uploads sent as multipart/mixed, with the parts of a form.
    String type =
        header("Content-Type")
            .orElse("")
            .replaceFirst("(?i)^multipart/mixed", "multipart/form-data");
    if (MimeTypes.getBaseType(type) == MimeTypes.Type.MULTIPART_FORM_DATA) {
      refuseLongerThan(LONGEST_MULTIPART, ZIP_LIMIT);
      return new Form(
          new Parameters(parameters), true, read(() -> readParts(type, parameters)), false);
    }
    refuseLongerThan(LONGEST_TEXT, TEXT_LIMIT);
    read(() -> firstValues(FormFields.getFields(request, MOST_FORM_FIELDS, LONGEST_TEXT)))
        .forEach(parameters::putIfAbsent);
    return new Form(
        new Parameters(parameters),
        false,
        Optional.empty(),
        (request.getLength() > 0 || header("Transfer-Encoding").isPresent())
            && MimeTypes.getBaseType(type) != MimeTypes.Type.FORM_ENCODED);
  }

  public String text() {
    return read(() -> new String(body(LONGEST_TEXT, TEXT_LIMIT).readAllBytes(), UTF_8));
  }

  /** The body as a file, which is deleted once the route has answered. */
  public Path file() {
    return file(ProjectReader.MAX_ARCHIVE_BYTES, ZIP_LIMIT);
  }

  public Path file(long limit, String refusal) {
    return read(
        () -> {
          Path file = newSpoolFile();
          Files.copy(body(limit, refusal), file);
          return file;
        });
  }

  /** A chunked body declares no length, so it is counted too. */
  private InputStream body(long limit, String message) throws IOException {
    refuseLongerThan(limit, message);
    return BoundedInputStream.builder()
        .setInputStream(Content.Source.asInputStream(request))
        .setMaxCount(limit + 1)
        .setOnMaxCount(
            (most, count) -> {
              throw new Failure(HttpStatus.PAYLOAD_TOO_LARGE_413, message);
            })
        .get();
  }

  private void refuseLongerThan(long limit, String message) {
    if (request.getLength() > limit) {
      throw new Failure(HttpStatus.PAYLOAD_TOO_LARGE_413, message);
    }
  }

  private Optional<Form.Attachment> readParts(String type, Map<String, String> parameters)
      throws IOException {
    MultiPartConfig limits =
        new MultiPartConfig.Builder()
            .location(spool)
            .maxParts(MOST_PARTS)
            .maxSize(LONGEST_MULTIPART)
            .maxPartSize(LONGEST_MULTIPART)
            .maxMemoryPartSize(LONGEST_TEXT_PART)
            .build();
    try (MultiPartFormData.Parts parts =
        MultiPartFormData.getParts(request, request, type, limits)) {
      for (MultiPart.Part part : parts) {
        if (part.getFileName() == null && part.getName() != null) {
          if (part.getLength() > LONGEST_TEXT_PART) {
            throw new Failure(
                HttpStatus.PAYLOAD_TOO_LARGE_413, "A part that is not a file can be up to 64 KB.");
          }
          parameters.putIfAbsent(part.getName(), part.getContentAsString(UTF_8));
        }
      }
      MultiPart.Part file = parts.getFirst("file");
      if (file == null || file.getFileName() == null) {
        return Optional.empty();
      }
      Path content = newSpoolFile();
      file.writeTo(content);
      return Optional.of(
          new Form.Attachment(
              file.getFileName(),
              requireNonNullElse(file.getHeaders().get(HttpHeader.CONTENT_TYPE), ""),
              content));
    }
  }

  private Path newSpoolFile() {
    spooled = spool.resolve(UUID.randomUUID().toString());
    return spooled;
  }

  private static <T> T read(IOSupplier<T> reading) {
    try {
      return reading.get();
    } catch (Failure failure) {
      throw failure;
    } catch (IOException | RuntimeException e) {
      throw new Failure(
          HttpStatus.BAD_REQUEST_400,
          "The request could not be read. "
              + requireNonNullElse(ExceptionUtils.getRootCause(e).getMessage(), ""));
    }
  }

  private static Map<String, String> firstValues(Fields fields) {
    Map<String, String> values = new LinkedHashMap<>();
    fields.forEach(field -> values.put(field.getName(), field.getValue()));
    return values;
  }

  @Override
  public void close() throws IOException {
    if (spooled != null) {
      Files.deleteIfExists(spooled);
    }
  }
}
