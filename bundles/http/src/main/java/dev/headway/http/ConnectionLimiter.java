package dev.headway.http;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.IdleTimeout;
import org.eclipse.jetty.server.Request;

/**
 * Limits the memory that client connections use. When there are too many, the one that has been
 * idle longest is closed. Refusing new connections instead would shut out health checks and
 * workers.
 */
public final class ConnectionLimiter implements Connection.Listener {
  /** A connection can hold its headers, one chunk of its reply, and its TLS buffers. */
  private static final long HEAP_BYTES_PER_CONNECTION = 512 * 1024;

  private static final int MIN_LIMIT = 1000;

  private final long maxConnections;
  private final Set<EndPoint> open = ConcurrentHashMap.newKeySet();

  public ConnectionLimiter() {
    this(Math.max(MIN_LIMIT, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_CONNECTION));
  }

  ConnectionLimiter(long maxConnections) {
    this.maxConnections = maxConnections;
  }

  @Override
  public void onOpened(Connection connection) {
    if (open.add(socketOf(connection)) && open.size() > maxConnections) {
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

  /** Excludes the connection of an authenticated worker from the limit. */
  public void exempt(Request request) {
    open.remove(socketOf(request.getConnectionMetaData().getConnection()));
  }

  /** Returns the underlying socket. With TLS, two Jetty connections share one socket. */
  private static EndPoint socketOf(Connection connection) {
    EndPoint end = connection.getEndPoint();
    return end instanceof EndPoint.Wrapper wrapper ? wrapper.unwrap() : end;
  }
}
