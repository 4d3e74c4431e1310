package dev.headway.run.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.Await;
import dev.headway.testing.server.JavaSources;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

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

  /**
   * The server links to this class for its web pages, which are off here. The pinned engine has no
   * JSP runtime.
   */
  private static final String NO_PAGES =
      """
      package org.apache.jasper.runtime;
      public abstract class JspFactoryImpl extends javax.servlet.jsp.JspFactory {}
      """;

  private final Headway process;

  public HiveServer2(Path folder) throws Exception {
    Path engine = Installed.engine(folder, "hive");
    Path accounts =
        Files.write(
            folder.resolve("accounts.jar"),
            new JavaSources(ACCOUNTS, NO_PAGES)
                .against(
                    engine.resolve("jars/hive-service-4.0.1.jar"),
                    engine.resolve("jars/jsp-api-2.1.jar"))
                .jar());
    Path configuration = Files.createDirectory(folder.resolve("conf"));
    Files.writeString(
        configuration.resolve("core-site.xml"),
        """
        <configuration>
          <property><name>hadoop.proxyuser.%1$s.hosts</name><value>*</value></property>
          <property><name>hadoop.proxyuser.%1$s.users</name><value>*</value></property>
        </configuration>
        """
            .formatted(USER));
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "-Xmx1g",
                "-XX:TieredStopAtLevel=1"));
    Stream.of("lang", "lang.reflect", "net", "nio", "util", "util.concurrent.atomic")
        .forEach(name -> command.add("--add-opens=java.base/java." + name + "=ALL-UNNAMED"));
    Stream.of(
            "java.io.tmpdir=" + folder,
            "headway.hive.data=" + folder,
            "headway.hive.scratch=" + folder,
            "headway.hive.console=INFO",
            "log4j.configurationFile=" + engine.resolve("conf/log4j2.properties"),
            // A local Tez can cancel only if it may listen on every address.
            "hive.execution.engine=mr",
            "hive.server2.thrift.bind.host=127.0.0.1",
            "hive.server2.thrift.port=0",
            "hive.server2.webui.port=0",
            "hive.server2.authentication=CUSTOM",
            "hive.server2.custom.authentication.class=Accounts")
        .forEach(setting -> command.add("-D" + setting));
    command.addAll(
        List.of(
            "-cp",
            configuration
                + ":"
                + engine.resolve("conf")
                + ":"
                + engine.resolve("engine.jar")
                + ":"
                + accounts,
            "org.apache.hive.service.server.HiveServer2"));
    process = new Headway(folder, Map.of(), command);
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
