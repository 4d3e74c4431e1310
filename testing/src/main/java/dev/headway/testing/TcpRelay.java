package dev.headway.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Relays a port of the loopback address to another, and can act as if the server behind it were
 * away.
 */
public final class TcpRelay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new ArrayList<>();
  private final AtomicLong replyBytes = new AtomicLong();
  private boolean isAway;

  public TcpRelay(int target) throws IOException {
    var unused =
        threads.submit(
            () -> {
              while (true) {
                relay(listener.accept(), target);
              }
            });
  }

  private synchronized void relay(Socket client, int target) throws IOException {
    if (isAway) {
      client.close();
      return;
    }
    Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
    sockets.addAll(List.of(client, server));
    copy(client, server, new AtomicLong());
    copy(server, client, replyBytes);
  }

  private void copy(Socket from, Socket to, AtomicLong count) throws IOException {
    to.setTcpNoDelay(true);
    var unused =
        threads.submit(
            () -> {
              try (to) {
                byte[] buffer = new byte[1 << 16];
                for (int length = from.getInputStream().read(buffer);
                    length >= 0;
                    length = from.getInputStream().read(buffer)) {
                  count.addAndGet(length);
                  to.getOutputStream().write(buffer, 0, length);
                }
              }
              return null;
            });
  }

  public String url() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  /** Returns how many bytes the server has sent. */
  public long replyBytes() {
    return replyBytes.get();
  }

  /** While it is away, every connection is closed at once. */
  public synchronized void setAway(boolean away) throws IOException {
    isAway = away;
    for (Socket socket : away ? sockets : List.<Socket>of()) {
      socket.close();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    setAway(true);
    threads.shutdownNow();
  }
}
