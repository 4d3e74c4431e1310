package dev.headway.runners.spark;

import dev.headway.runners.JobFailure;
import dev.headway.runners.Runner;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Fails immediately if no standalone master is reachable. Spark would retry for a minute, and then
 * report only that the job's context had stopped.
 */
public final class MasterCheck {
  private static final int CONNECT_TIMEOUT_MILLIS = 10_000;

  private MasterCheck() {}

  public static void main(String[] arguments) {
    Runner.runAndExit(() -> check(arguments[0]));
  }

  /**
   * Checks a master URL of the form {@code spark://host:port}. It may list standby masters too,
   * separated by commas.
   */
  static void check(String master) throws JobFailure {
    Set<String> problems = new LinkedHashSet<>();
    for (String address : master.substring("spark://".length()).split(",", -1)) {
      URI uri = parse(master, address);
      try (Socket socket = new Socket()) {
        socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()), CONNECT_TIMEOUT_MILLIS);
        return;
      } catch (UnknownHostException e) {
        problems.add("no host is named " + uri.getHost());
      } catch (IOException e) {
        problems.add(String.valueOf(e.getMessage()));
      }
    }
    throw new JobFailure(
        "The Spark master " + master + " cannot be reached: " + String.join("; ", problems) + ".");
  }

  private static URI parse(String master, String address) throws JobFailure {
    JobFailure malformed =
        new JobFailure(
            master + " is not the address of a Spark master. Write it as spark://host:7077.");
    try {
      URI uri = new URI("spark://" + address);
      if (uri.getHost() == null || uri.getPort() < 1 || uri.getPort() > 65_535) {
        throw malformed;
      }
      return uri;
    } catch (URISyntaxException e) {
      throw malformed;
    }
  }
}
