package dev.headway.runners.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.runners.Runner;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Checks that a ResourceManager is reachable before a job starts. Hadoop uses the same retry
 * timeout, 15 minutes, both for a failover during a job and for a wrong address. This class
 * shortens that timeout, but only if no ResourceManager answers at the start. The job still starts,
 * because it may not need YARN. If it does, it fails quickly with Hadoop's own error.
 */
public final class ResourceManagerCheck {
  private static final int WAIT_TIMEOUT_MILLIS = 30_000;
  private static final int CONNECT_TIMEOUT_MILLIS = 5000;
  private static final int PAUSE_MILLIS = 500;
  private static final String END = "</configuration>";
  private static final String SHORT_TIMEOUT_PROPERTIES =
      "<property><name>yarn.resourcemanager.connect.max-wait.ms</name><value>2000</value></property>"
          + "<property><name>yarn.resourcemanager.connect.retry-interval.ms</name><value>1000</value></property>";

  private ResourceManagerCheck() {}

  /**
   * The arguments are the attempt's own {@code yarn-site.xml}, followed by the {@code host:port} of
   * each ResourceManager.
   */
  public static void main(String[] arguments) {
    List<String> addresses = Arrays.asList(arguments).subList(1, arguments.length);
    Runner.runAndExit(() -> await(Paths.get(arguments[0]), addresses, WAIT_TIMEOUT_MILLIS));
  }

  static void await(Path settings, List<String> addresses, long timeoutMillis)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
    while (addresses.stream().noneMatch(ResourceManagerCheck::isReachable)) {
      if (System.nanoTime() - deadline >= 0) {
        System.out.println(
            "No ResourceManager answers at "
                + String.join(" or ", addresses)
                + ", so this attempt will not wait for one.");
        String text = new String(Files.readAllBytes(settings), UTF_8);
        Files.write(settings, text.replace(END, SHORT_TIMEOUT_PROPERTIES + END).getBytes(UTF_8));
        return;
      }
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  private static boolean isReachable(String address) {
    int colon = address.lastIndexOf(':');
    try (Socket socket = new Socket()) {
      socket.connect(
          new InetSocketAddress(
              address.substring(0, colon), Integer.parseInt(address.substring(colon + 1))),
          CONNECT_TIMEOUT_MILLIS);
      return true;
    } catch (IOException | IllegalArgumentException e) {
      return false;
    }
  }
}
