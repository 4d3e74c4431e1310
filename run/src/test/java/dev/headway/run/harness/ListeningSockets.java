package dev.headway.run.harness;

import dev.headway.testing.server.Await;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** Reads from Linux's tables on which TCP addresses a process listens. */
public final class ListeningSockets {
  private static final String LISTEN = "0A";

  private ListeningSockets() {}

  public static List<InetSocketAddress> of(long pid) throws IOException {
    Set<String> open = openFiles(pid);
    List<InetSocketAddress> sockets = new ArrayList<>();
    for (String table : List.of("tcp", "tcp6")) {
      for (String line : Await.lines(Path.of("/proc/" + pid + "/net", table))) {
        String[] fields = line.strip().split(" +", -1);
        if (fields[3].equals(LISTEN) && open.contains("socket:[" + fields[9] + "]")) {
          sockets.add(address(fields[1]));
        }
      }
    }
    return sockets;
  }

  private static Set<String> openFiles(long pid) throws IOException {
    Set<String> open = new HashSet<>();
    try (DirectoryStream<Path> links = Files.newDirectoryStream(Path.of("/proc/" + pid + "/fd"))) {
      for (Path link : links) {
        try {
          open.add(Files.readSymbolicLink(link).toString());
        } catch (NoSuchFileException e) {
          // It has been closed since the listing.
        }
      }
    }
    return open;
  }

  /** The address is printed as 32-bit words in the machine's own order. */
  private static InetSocketAddress address(String text) throws IOException {
    int colon = text.indexOf(':');
    ByteBuffer bytes = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
    for (int i = 0; i < colon; i += 8) {
      bytes.putInt(HexFormat.fromHexDigits(text, i, i + 8));
    }
    return new InetSocketAddress(
        InetAddress.getByAddress(bytes.array()), Integer.parseInt(text.substring(colon + 1), 16));
  }
}
