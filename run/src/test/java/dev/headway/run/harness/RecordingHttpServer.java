package dev.headway.run.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.headway.testing.server.Await;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP server on the loopback address that keeps what it is sent. */
public final class RecordingHttpServer implements AutoCloseable {
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private volatile int status = 200;

  /** Every response has the given body. */
  public RecordingHttpServer(String body) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          int answer = status;
          requests.add(
              (answer
                      + " "
                      + exchange.getRequestURI()
                      + " "
                      + new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                  .strip());
          if (answer > 0) {
            exchange.sendResponseHeaders(answer, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
            exchange.close();
          }
        });
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Sets the status of the responses. With 0, requests get no response. */
  public void answerWith(int code) {
    status = code;
  }

  /** Returns each request as a line with the response's status, the target and the body. */
  public List<String> requests() {
    return requests;
  }

  public List<String> await(int count) {
    Await.await().until(() -> requests.size() >= count);
    return requests;
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
