package dev.headway.runners.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResourceManagerCheckTest {
  private static final String SETTINGS = "<configuration><property/></configuration>";

  @Test
  void hadoopsTimeoutIsShortenedOnlyIfNoResourceManagerAnswers(@TempDir Path folder)
      throws Exception {
    Path settings = Files.write(folder.resolve("yarn-site.xml"), SETTINGS.getBytes(UTF_8));
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (Socket reserved = new Socket();
        ServerSocket listening = new ServerSocket(0, 1, loopback)) {
      reserved.bind(new InetSocketAddress(loopback, 0));
      String standby = "127.0.0.1:" + reserved.getLocalPort();

      ResourceManagerCheck.await(
          settings, Arrays.asList(standby, "127.0.0.1:" + listening.getLocalPort()), 0);
      assertThat(settings).hasContent(SETTINGS);

      ResourceManagerCheck.await(settings, Arrays.asList(standby), 0);
      assertThat(settings)
          .content()
          .contains("max-wait.ms")
          .endsWith("</property></configuration>");
    }
  }
}
