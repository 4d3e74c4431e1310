package dev.headway.transport;

import dev.headway.core.RefusedException;
import dev.headway.http.Exchange;
import dev.headway.http.Reply;
import dev.headway.http.RouteGroup;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.LocalWorker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.eclipse.jetty.http.ByteRange;
import org.eclipse.jetty.http.HttpStatus;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/**
 * Serves the output files of tasks on this process's worker to the other tasks of the same plan.
 * The bearer token is the plan's secret. A request may ask for one byte range. It also serves each
 * Pod its files.
 */
@Component(service = {RouteGroup.class, OutputRoute.class})
public final class OutputRoute implements RouteGroup {
  private static final int MAX_TOKEN_BYTES = 1024;

  private volatile Optional<LocalWorker> localWorker = Optional.empty();

  @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
  public void setWorker(LocalWorker started) {
    localWorker = Optional.of(started);
  }

  public void unsetWorker(LocalWorker stopped) {
    localWorker = Optional.empty();
  }

  @Override
  public Set<String> paths() {
    return Set.of(LocalWorker.OUTPUTS, LocalWorker.ATTEMPT_FILES);
  }

  @Override
  public Audience audience() {
    return Audience.WORKERS;
  }

  @Override
  public Reply answer(Exchange exchange) {
    Optional<LocalWorker> worker = localWorker;
    if (worker.isEmpty()) {
      return failure(HttpStatus.SERVICE_UNAVAILABLE_503, "No worker runs here at present.");
    }
    SeekableByteChannel file = null;
    try {
      file = open(worker.get(), exchange);
      return send(file, exchange.header("Range"));
    } catch (FileSystemException e) {
      return failure(HttpStatus.NOT_FOUND_404, "There is no such output.");
    } catch (IOException e) {
      IOUtils.closeQuietly(file);
      throw RefusedException.unavailable("The output cannot be read: " + e.getMessage(), e);
    }
  }

  private static SeekableByteChannel open(LocalWorker worker, Exchange exchange)
      throws IOException {
    String path = exchange.path();
    if (path.startsWith(LocalWorker.OUTPUTS)) {
      return worker.openOutput(
          path.substring(LocalWorker.OUTPUTS.length()),
          WireProtocol.tokenIn(exchange.header("Authorization").orElse(null)));
    }
    // A Pod sends its token as the body, because wget can read no header from a file.
    return worker.openAttemptFiles(
        AttemptId.parse(path.substring(LocalWorker.ATTEMPT_FILES.length()))
            .orElseThrow(() -> new NoSuchFileException(path)),
        exchange.text(MAX_TOKEN_BYTES, "The body must be a token."));
  }

  private Reply send(SeekableByteChannel file, Optional<String> header) throws IOException {
    long size = file.size();
    if (header.isEmpty()) {
      return part(file, size);
    }
    List<ByteRange> ranges = ByteRange.parse(List.of(header.get()), size);
    if (ranges.size() != 1) {
      file.close();
      return failure(HttpStatus.RANGE_NOT_SATISFIABLE_416, "Give one range within the output.");
    }
    ByteRange range = ranges.get(0);
    return part(file.position(range.first()), range.getLength())
        .withStatus(HttpStatus.PARTIAL_CONTENT_206)
        .withHeader("Content-Range", range.toHeaderValue(size));
  }

  private static Reply part(SeekableByteChannel file, long length) throws IOException {
    InputStream content =
        BoundedInputStream.builder()
            .setInputStream(Channels.newInputStream(file))
            .setMaxCount(length)
            .get();
    return Reply.of("application/octet-stream", new Reply.Bytes(content))
        .withHeader("Content-Length", Long.toString(length));
  }

  @Override
  public Reply failure(int status, String message) {
    return Reply.text(message + "\n").withStatus(status);
  }
}
