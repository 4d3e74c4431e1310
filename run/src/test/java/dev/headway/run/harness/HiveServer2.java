package dev.headway.run.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.Await;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;

/** A real HiveServer2 on the loopback address, with one account, which may act for anyone. */
public final class HiveServer2 implements AutoCloseable {
  public static final String USER = "etl_account";

  /** Too short for the worker to mask, so a test sees it if it is printed. */
  public static final String PASSWORD = "p;w#=1";

  private static final String ACCOUNTS =
      """
      public class Accounts implements org.apache.hive.service.auth.PasswdAuthenticationProvider {
        public void Authenticate(String user, String password) throws javax.security.sasl.AuthenticationException {
          if (!user.equals("%s") || !password.equals("%s")) {
            throw new javax.security.sasl.AuthenticationException("Wrong password");
          }
        }
      }
      """
          .formatted(USER, PASSWORD);

  private final Headway process;

  public HiveServer2(Path folder) throws Exception {
    process =
        HiveDaemon.start(
            Host.LOCAL,
            folder,
            "org.apache.hive.service.server.HiveServer2",
            List.of(
                "hadoop.proxyuser." + USER + ".hosts=*", "hadoop.proxyuser." + USER + ".users=*"),
            List.of(
                "hive.server2.thrift.port=0",
                "hive.server2.authentication=CUSTOM",
                "hive.server2.custom.authentication.class=Accounts"),
            ACCOUNTS);
  }

  /** Waits until it listens. */
  public String url() throws IOException {
    Await.await().until(() -> !process.isAlive() || !ListeningSockets.of(process.pid()).isEmpty());
    assertThat(process.isAlive()).as(log()).isTrue();
    List<InetSocketAddress> sockets = ListeningSockets.of(process.pid());
    assertThat(sockets).singleElement().matches(socket -> socket.getAddress().isLoopbackAddress());
    return "jdbc:hive2://127.0.0.1:" + sockets.get(0).getPort();
  }

  /** Returns a thread dump of the server. */
  public String threads() throws Exception {
    return threadsOf(process);
  }

  static String threadsOf(Headway process) throws Exception {
    Process dump =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/jcmd",
                Long.toString(process.pid()),
                "Thread.print")
            .start();
    String text = new String(dump.getInputStream().readAllBytes(), UTF_8);
    assertThat(dump.waitFor()).as(text).isZero();
    return text;
  }

  private String log() throws IOException {
    return process.errors();
  }

  @Override
  public void close() {
    process.close();
  }
}
