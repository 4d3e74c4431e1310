package dev.headway.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.RefusedException;
import dev.headway.internal.project.ProjectReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.http.MultiPart;
import org.eclipse.jetty.http.MultiPartConfig;
import org.eclipse.jetty.http.MultiPartFormData;
import org.eclipse.jetty.io.ByteBufferPool;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.FormFields;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Attributes;
import org.eclipse.jetty.util.Fields;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP request. Its body is read only when a route asks for it, and only up to the limit for
 * its kind.
 *
 * <p>No method blocks on the client. If the body has not arrived, the method throws, and the route
 * is called again from its start once it has. A route must therefore change nothing before it has
 * read the body and made any call of {@link #requireMemory}.
 */
public final class Exchange {
  /** Attributes of a request that a standby has forwarded. */
  public static final String CLIENT_ADDRESS = "headway.client.address";

  public static final String CLIENT_HOST = "headway.client.host";

  private static final int MAX_TEXT_BYTES = 10 << 20;
  private static final String TEXT_LIMIT_MESSAGE = "A form or a JSON body can be up to 10 MB.";
  private static final String ZIP_LIMIT_MESSAGE = "A project's zip can be up to 4 GB.";
  private static final int MAX_FORM_FIELDS = 100_000;
  private static final int MAX_PARTS = 100;
  private static final int MAX_TEXT_PART_BYTES = 64 * 1024;
  private static final long MAX_MULTIPART_BYTES = ProjectReader.MAX_ARCHIVE_BYTES + MAX_TEXT_BYTES;

  /** Requests with a larger body or reply are handled on the small pool for large requests. */
  private static final int LARGE_BYTES = 256 * 1024;

  private static final int MAX_IN_MEMORY_PART_BYTES = 4096;
  private static final ByteBufferPool.Sized BUFFERS =
      new ByteBufferPool.Sized(ByteBufferPool.NON_POOLING, false, 32 * 1024);

  private final Request request;
  private final BodySpool spool;
  private @Nullable RequestBody body;
  private @Nullable Form form;
  private @Nullable Path attachment;
  private boolean isOnLargeRequestThread;

  Exchange(Request request, BodySpool spool) {
    this.request = request;
    this.spool = spool;
  }

  /**
   * A route calls this before it holds that many bytes, and copies of them, in memory. If the
   * amount is large, this throws, and the route is called again on the pool for large requests.
   */
  public void requireMemory(long bytes) {
    if (bytes > LARGE_BYTES && !isOnLargeRequestThread) {
      throw new RequestDeferredException();
    }
  }

  /**
   * After a {@link RequestDeferredException}, runs the task once the body has arrived, or else on
   * the pool for large requests.
   */
  void resume(Executor threads, Executor largeRequestThreads, Runnable task) {
    if (body != null && !body.isFinished()) {
      body.await(threads, task);
    } else {
      isOnLargeRequestThread = true;
      largeRequestThreads.execute(task);
    }
  }

  /**
   * Attributes that survive when the route is called again, for results that are slow to compute.
   */
  public Attributes attributes() {
    return request;
  }

  public String method() {
    return request.getMethod();
  }

  public boolean isPost() {
    return method().equals("POST");
  }

  /** Returns the path without decoding it, so that an encoded slash differs from a separator. */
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

  /** For an authenticated worker: its connection is never closed to make room for another. */
  public void exemptFromConnectionLimit() {
    request
        .getConnectionMetaData()
        .getConnector()
        .getBeans(ConnectionLimiter.class)
        .forEach(limiter -> limiter.exempt(request));
  }

  public String clientAddress() {
    return request.getAttribute(CLIENT_ADDRESS) instanceof String address
        ? address
        : Request.getRemoteAddr(request);
  }

  public Parameters query() {
    return new Parameters(read(() -> firstValues(Request.extractQueryParameters(request, UTF_8))));
  }

  /** Returns the query, and refuses one that repeats a name, since only one value would count. */
  public Parameters strictQuery() {
    Fields fields = read(() -> Request.extractQueryParameters(request, UTF_8));
    for (Fields.Field field : fields) {
      if (field.hasMultipleValues()) {
        throw RefusedException.invalid(
            "'%s' is given more than once. Separate the items of a list with commas."
                .formatted(field.getName()));
      }
    }
    return new Parameters(firstValues(fields));
  }

  public Form form() {
    if (form == null) {
      form = readForm();
    }
    return form;
  }

  private Form readForm() {
    Map<String, String> parameters = new LinkedHashMap<>(query().all());
    // Azkaban's API documentation shows uploads sent as multipart/mixed, with the parts of a form.
    String type =
        header("Content-Type")
            .orElse("")
            .replaceFirst("(?i)^multipart/mixed", "multipart/form-data");
    if (MimeTypes.getBaseType(type) == MimeTypes.Type.MULTIPART_FORM_DATA) {
      BodySpool.Buffer parts = body(MAX_MULTIPART_BYTES, ZIP_LIMIT_MESSAGE);
      Optional<Form.Attachment> file = read(parts, in -> readParts(in, type, parameters));
      parts.close();
      return new Form(new Parameters(parameters), true, file, false);
    }
    if (request.getLength() > MAX_TEXT_BYTES) {
      throw new HttpFailure(HttpStatus.PAYLOAD_TOO_LARGE_413, TEXT_LIMIT_MESSAGE);
    }
    Charset charset =
        read(() -> Optional.ofNullable(FormFields.getFormEncodedCharset(request))).orElse(null);
    if (charset != null) {
      Fields fields =
          read(
              textBody(MAX_TEXT_BYTES, TEXT_LIMIT_MESSAGE),
              in ->
                  FormFields.getFields(
                      Content.Source.from(in), request, charset, MAX_FORM_FIELDS, MAX_TEXT_BYTES));
      firstValues(fields).forEach(parameters::putIfAbsent);
    }
    return new Form(
        new Parameters(parameters),
        false,
        Optional.empty(),
        (request.getLength() > 0 || header("Transfer-Encoding").isPresent())
            && MimeTypes.getBaseType(type) != MimeTypes.Type.FORM_ENCODED);
  }

  public String text() {
    return text(MAX_TEXT_BYTES, TEXT_LIMIT_MESSAGE);
  }

  public String text(int limit, String tooLargeMessage) {
    return read(textBody(limit, tooLargeMessage), in -> new String(in.readAllBytes(), UTF_8));
  }

  /** The body as a file, which is deleted once the route has answered. */
  public Path file() {
    return file(ProjectReader.MAX_ARCHIVE_BYTES, ZIP_LIMIT_MESSAGE);
  }

  public Path file(long limit, String tooLargeMessage) {
    return body(limit, tooLargeMessage).asFile();
  }

  private BodySpool.Buffer textBody(long limit, String tooLargeMessage) {
    BodySpool.Buffer text = body(limit, tooLargeMessage);
    requireMemory(text.size());
    return text;
  }

  private BodySpool.Buffer body(long limit, String tooLargeMessage) {
    if (body == null) {
      body = new RequestBody(request, spool.newBuffer(), limit, tooLargeMessage);
    }
    return body.complete();
  }

  private Optional<Form.Attachment> readParts(
      InputStream in, String type, Map<String, String> parameters) throws IOException {
    MultiPartConfig limits =
        new MultiPartConfig.Builder()
            .location(spool.folder())
            .maxParts(MAX_PARTS)
            .maxSize(MAX_MULTIPART_BYTES)
            .maxPartSize(MAX_MULTIPART_BYTES)
            .maxMemoryPartSize(MAX_IN_MEMORY_PART_BYTES)
            .useFilesForPartsWithoutFileName(true)
            .build();
    Content.Source source = Content.Source.from(BUFFERS, in);
    try (MultiPartFormData.Parts parts =
        MultiPartFormData.getParts(source, new Attributes.Mapped(), type, limits)) {
      long textBytes = 0;
      for (MultiPart.Part part : parts) {
        if (part.getFileName() == null && part.getName() != null) {
          if (part.getLength() > MAX_TEXT_PART_BYTES) {
            throw new HttpFailure(
                HttpStatus.PAYLOAD_TOO_LARGE_413, "A part that is not a file can be up to 64 KB.");
          }
          textBytes += part.getLength();
          requireMemory(textBytes);
          parameters.putIfAbsent(part.getName(), part.getContentAsString(UTF_8));
        }
      }
      MultiPart.Part file = parts.getFirst("file");
      if (file == null || file.getFileName() == null) {
        return Optional.empty();
      }
      attachment = spool.newFile();
      file.writeTo(attachment);
      return Optional.of(
          new Form.Attachment(
              file.getFileName(),
              requireNonNullElse(file.getHeaders().get(HttpHeader.CONTENT_TYPE), ""),
              attachment));
    }
  }

  private static <T> T read(BodySpool.Buffer body, IOFunction<InputStream, T> reading) {
    return read(
        () -> {
          try (InputStream in = body.open()) {
            return reading.apply(in);
          }
        });
  }

  private static <T> T read(IOSupplier<T> reading) {
    try {
      return reading.get();
    } catch (HttpFailure | RequestDeferredException known) {
      throw known;
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
  }

  static HttpFailure unreadable(Throwable fault) {
    return new HttpFailure(
        HttpStatus.BAD_REQUEST_400,
        "The request could not be read. "
            + requireNonNullElse(ExceptionUtils.getRootCause(fault).getMessage(), ""));
  }

  private static Map<String, String> firstValues(Fields fields) {
    Map<String, String> values = new LinkedHashMap<>();
    fields.forEach(field -> values.put(field.getName(), field.getValue()));
    return values;
  }

  void close() {
    if (body != null) {
      body.close();
    }
    if (attachment != null) {
      FileUtils.deleteQuietly(attachment.toFile());
    }
  }
}
