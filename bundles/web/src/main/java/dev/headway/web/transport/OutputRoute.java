package dev.headway.web.transport;

import dev.headway.core.worker.LocalWorker;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.eclipse.jetty.http.ByteRange;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * Serves what tasks have left on this process's worker to the other tasks of their plan, whose
 * secret is the token.
 */
public final class OutputRoute {
  private OutputRoute() {}

  public static boolean isFor(Request request) {
    return String.valueOf(request.getHttpURI().getPath()).startsWith(LocalWorker.OUTPUTS);
  }

  /** Takes one range of bytes, or none. */
  public static void handle(
      Optional<LocalWorker> worker, Request request, Response response, Callback callback) {
    if (worker.isEmpty()) {
      Response.writeError(request, response, callback, HttpStatus.SERVICE_UNAVAILABLE_503);
      return;
    }
    try (SeekableByteChannel file =
        worker
            .get()
            .openOutput(
                request.getHttpURI().getPath().substring(LocalWorker.OUTPUTS.length()),
                Wire.tokenOf(request))) {
      List<String> header = request.getHeaders().getValuesList(HttpHeader.RANGE);
      List<ByteRange> ranges = ByteRange.parse(header, file.size());
      if (!header.isEmpty() && ranges.size() != 1) {
        Response.writeError(request, response, callback, HttpStatus.RANGE_NOT_SATISFIABLE_416);
        return;
      }
      long length = ranges.isEmpty() ? file.size() : ranges.get(0).getLength();
      if (!ranges.isEmpty()) {
        response.setStatus(HttpStatus.PARTIAL_CONTENT_206);
        response
            .getHeaders()
            .put(HttpHeader.CONTENT_RANGE, ranges.get(0).toHeaderValue(file.size()));
        file.position(ranges.get(0).first());
      }
      response
          .getHeaders()
          .put(HttpHeader.CONTENT_TYPE, "application/octet-stream")
          .put(HttpHeader.CONTENT_LENGTH, length);
      IOUtils.copyLarge(
          Channels.newInputStream(file),
          Content.Sink.asOutputStream(response),
          0,
          length,
          new byte[64 * 1024]);
      callback.succeeded();
    } catch (FileSystemException e) {
      Response.writeError(request, response, callback, HttpStatus.NOT_FOUND_404);
    } catch (IOException e) {
      callback.failed(new EofException(e));
    }
  }
}
