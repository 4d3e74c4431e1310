package dev.headway.http;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.IdleTimeout;
import org.eclipse.jetty.server.Request;

/**
 * Bounds the memory of clients' connections. When there are too many, the one that has been silent
 * for longest is closed: to refuse new ones would shut out health checks and workers.
 */
public final class ConnectionLimiter implements Connection.Listener {
  /** A connection can hold its headers, a piece of its reply, and the buffers of TLS. */
  private static final long HEAP_FOR_EACH = 512 * 1024;

  private static final int LEAST = 1000;

  private final long most;
  private final Set<EndPoint> open = ConcurrentHashMap.newKeySet();

  public ConnectionLimiter() {
    this(Math.max(LEAST, Runtime.getRuntime().maxMemory() / HEAP_FOR_EACH));
  }

  ConnectionLimiter(long most) {
    this.most = most;
  }

  @Override
  public void onOpened(Connection connection) {
    if (open.add(socketOf(connection)) && open.size() > most) {
      open.stream()
          .map(socket -> Map.entry(socket, ((IdleTimeout) socket).getIdleFor()))
          .max(Map.Entry.comparingByValue())
          .map(Map.Entry::getKey)
          .filter(open::remove)
          .ifPresent(EndPoint::close);
    }
  }

  @Override
  public void onClosed(Connection connection) {
    open.remove(socketOf(connection));
  }

  /** For a worker that has shown its token. */
  public void exempt(Request request) {
    open.remove(socketOf(request.getConnectionMetaData().getConnection()));
  }

  /** With TLS, two connections share one. */
  private static EndPoint socketOf(Connection connection) {
    EndPoint end = connection.getEndPoint();
    return end instanceof EndPoint.Wrapper wrapper ? wrapper.unwrap() : end;
  }
}
