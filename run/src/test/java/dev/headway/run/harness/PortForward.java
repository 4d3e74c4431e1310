package dev.headway.run.harness;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Forwards a loopback port to the same port in a {@link Namespace}. */
public final class PortForward implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Process> relays = new CopyOnWriteArrayList<>();

  public PortForward(Namespace namespace) throws IOException {
    this(namespace::enter);
  }

  /** The function returns the command line that runs a command in the namespace. */
  public PortForward(Function<List<?>, List<String>> enter) throws IOException {
    List<String> relay =
        enter.apply(
            List.of(
                "bash",
                "-c",
                "exec 3<>/dev/tcp/127.0.0.1/$0 || exit; cat <&3 & exec cat >&3",
                port()));
    var unused =
        threads.submit(
            () -> {
              while (true) {
                Socket client = listener.accept();
                Process process = new ProcessBuilder(relay).start();
                relays.add(process);
                copy(client.getInputStream(), process.getOutputStream());
                copy(process.getInputStream(), client.getOutputStream());
              }
            });
  }

  private void copy(InputStream from, OutputStream to) {
    var unused =
        threads.submit(
            () -> {
              try (to) {
                byte[] buffer = new byte[8192];
                for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
                  to.write(buffer, 0, count);
                  to.flush();
                }
                return null;
              }
            });
  }

  public int port() {
    return listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    relays.forEach(Process::destroyForcibly);
    threads.shutdownNow();
  }
}
