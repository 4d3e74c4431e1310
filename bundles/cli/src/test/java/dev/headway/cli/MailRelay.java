package dev.headway.cli;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.subethamail.smtp.MessageHandler;
import org.subethamail.smtp.RejectException;
import org.subethamail.smtp.server.SMTPServer;

/** An SMTP server that defers a recipient named grey twice, and refuses one named gone. */
final class MailRelay implements AutoCloseable {
  /** The recipients of each mail that was accepted. */
  final List<List<String>> mails = new CopyOnWriteArrayList<>();

  private final AtomicInteger deferrals = new AtomicInteger();
  private final SMTPServer server;

  MailRelay(Optional<SSLContext> startTls) {
    SMTPServer.Builder builder =
        SMTPServer.port(0)
            .bindAddress(InetAddress.getLoopbackAddress())
            .hostName("relay")
            .messageHandlerFactory(context -> new Session());
    startTls.ifPresent(context -> builder.requireTLS().startTlsSocketFactory(context));
    server = builder.build();
    server.start();
  }

  /** Returns the settings of a server that uses this relay, followed by the given ones. */
  String[] settings(String... more) {
    return Stream.concat(
            Stream.of(
                "mail.host=127.0.0.1",
                "mail.port=" + server.getPortAllocated(),
                "mail.sender=Headway <headway@example.org>",
                "headway.outbox.retry.delay=50ms"),
            Stream.of(more))
        .toArray(String[]::new);
  }

  private final class Session implements MessageHandler {
    private final List<String> recipients = new ArrayList<>();

    @Override
    public void from(String sender) {}

    @Override
    public void recipient(String address) throws RejectException {
      if (address.startsWith("gone@")) {
        throw new RejectException(550, "No such user");
      }
      if (address.startsWith("grey@") && deferrals.incrementAndGet() <= 2) {
        throw new RejectException(451, "Greylisted");
      }
      recipients.add(address);
    }

    @Override
    public String data(InputStream content) throws IOException {
      content.readAllBytes();
      mails.add(recipients);
      return null;
    }

    @Override
    public void done() {}
  }

  @Override
  public void close() {
    server.stop();
  }
}
