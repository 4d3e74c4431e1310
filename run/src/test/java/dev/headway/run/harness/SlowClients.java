package dev.headway.run.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.testing.server.Await;
import dev.headway.testing.server.Http;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** Connections to a test's server that stop sending, and read nothing until they are told to. */
public final class SlowClients implements AutoCloseable {
  public static final String FORM = "Content-Type: application/x-www-form-urlencoded";

  private final URI server;
  private final List<Socket> all = new ArrayList<>();

  public SlowClients(Http http) {
    this.server = URI.create(http.url());
  }

  /**
   * Opens connections that send the head of a request and the given part of its body. Returns the
   * first connection.
   */
  public Socket open(int count, String request, String body, String... headers) throws IOException {
    // With HTTP/1.0 a reply is not chunked, and ends with its connection.
    StringBuilder head = new StringBuilder(request + " HTTP/1.0\r\n");
    List.of(headers).forEach(header -> head.append(header).append("\r\n"));
    return openRaw(count, head + "\r\n" + body);
  }

  public Socket openRaw(int count, String text) throws IOException {
    for (int i = 0; i < count; i++) {
      Socket socket = new Socket();
      all.add(socket);
      socket.setReceiveBufferSize(16 * 1024);
      socket.setSoTimeout((int) Await.TIMEOUT.toMillis());
      socket.connect(new InetSocketAddress(server.getHost(), server.getPort()));
      socket.getOutputStream().write(text.getBytes(UTF_8));
    }
    return all.get(all.size() - count);
  }

  /** How many have been sent the start of a reply. */
  public int answered() throws IOException {
    int count = 0;
    for (Socket socket : all) {
      count += socket.getInputStream().available() > 0 ? 1 : 0;
    }
    return count;
  }

  /** Sends the rest of the request, and reads the whole reply. */
  public static String finish(Socket socket, String rest) throws IOException {
    socket.getOutputStream().write(rest.getBytes(UTF_8));
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }

  @Override
  public void close() throws IOException {
    for (Socket socket : all) {
      socket.close();
    }
  }
}
