package dev.headway.notify;

import dev.headway.core.Settings;
import dev.headway.core.notice.UndeliverableException;
import dev.headway.internal.io.TrustedCertificates;
import dev.headway.internal.settings.NotificationSettings;
import jakarta.mail.Address;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.hc.client5.http.ssl.DefaultHostnameVerifier;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.jspecify.annotations.Nullable;

/** Sends mail by SMTP. It is configured by Azkaban's {@code mail.*} settings. */
final class Mailer {
  private static final String TIMEOUT_MILLIS = "30000";
  private static final int IMPLICIT_TLS_PORT = 465;
  private static final int MAX_SUBJECT_LENGTH = 250;
  private static final int MAX_CAUSES = 5;

  private final Settings settings;
  private final Properties smtp = new Properties();
  private final Optional<String> user;

  Mailer(Settings settings) throws IOException {
    this.settings = settings;
    this.user =
        NotificationSettings.MAIL_USER
            .from(settings)
            .filter(name -> NotificationSettings.MAIL_AUTH.from(settings));
    int port = NotificationSettings.MAIL_PORT.from(settings);
    boolean isStartTls = NotificationSettings.MAIL_TLS.from(settings) && port != IMPLICIT_TLS_PORT;
    NotificationSettings.MAIL_HOST.from(settings).ifPresent(host -> set("host", host));
    set("port", port);
    set("ssl.enable", port == IMPLICIT_TLS_PORT);
    set("starttls.enable", isStartTls);
    set("starttls.required", isStartTls);
    set("auth", user.isPresent());
    // One invalid address must not keep the other recipients from getting an alert.
    set("sendpartial", true);
    Stream.of("connectiontimeout", "timeout", "writetimeout")
        .forEach(key -> set(key, TIMEOUT_MILLIS));
    Optional<Path> certificates = NotificationSettings.MAIL_CERTIFICATES.from(settings);
    if (certificates.isPresent()) {
      trust(certificates.get());
    }
  }

  private void set(String key, Object value) {
    smtp.setProperty("mail.smtp." + key, value.toString());
  }

  /**
   * Trusts only the file's certificates. One that is itself in the file may name any host, as a
   * relay's self-signed certificate often does.
   */
  private void trust(Path file) throws IOException {
    List<Certificate> trusted =
        TrustedCertificates.read(file, "The setting " + NotificationSettings.MAIL_CERTIFICATES);
    smtp.put(
        "mail.smtp.ssl.socketFactory", TrustedCertificates.trusting(trusted).getSocketFactory());
    set("socketFactory.fallback", false);
    set("ssl.checkserveridentity", false);
    smtp.put(
        "mail.smtp.ssl.hostnameverifier",
        (HostnameVerifier)
            (host, session) -> {
              try {
                return trusted.contains(session.getPeerCertificates()[0])
                    || new DefaultHostnameVerifier().verify(host, session);
              } catch (SSLPeerUnverifiedException e) {
                return false;
              }
            });
  }

  /**
   * Sends a mail, and returns a sentence about its acceptance.
   *
   * @throws DeferredRecipientsException if some recipients are to be tried again
   */
  String send(List<String> recipients, NoticeFormatter.Mail mail)
      throws IOException, UndeliverableException {
    if (NotificationSettings.MAIL_HOST.from(settings).isEmpty()) {
      throw new UndeliverableException("The server has no setting mail.host.");
    }
    List<Address> valid = new ArrayList<>();
    List<String> malformed = new ArrayList<>();
    for (String recipient : recipients) {
      try {
        valid.add(new InternetAddress(new InternetAddress(recipient, true).getAddress(), true));
      } catch (AddressException e) {
        malformed.add(recipient);
      }
    }
    Optional<String> notAddresses =
        Optional.of("These are not addresses: %s.".formatted(String.join(", ", malformed)))
            .filter(any -> !malformed.isEmpty());
    try {
      if (!valid.isEmpty()) {
        transmit(valid, mail);
      }
    } catch (SendFailedException failure) {
      throwFor(failure, notAddresses);
    } catch (MessagingException failure) {
      throw new IOException(describe(failure), failure);
    }
    if (notAddresses.isPresent()) {
      throw new UndeliverableException(
          notAddresses.get() + (valid.isEmpty() ? "" : " The others got the mail."));
    }
    return "The mail server accepted it for %s.".formatted(String.join(", ", recipients));
  }

  /**
   * The recipients that got a 4xx reply are tried again. Those that got the mail, or a 5xx reply,
   * are not.
   */
  private void throwFor(SendFailedException failure, Optional<String> notAddresses)
      throws IOException, UndeliverableException {
    List<String> deferred = texts(failure.getValidUnsentAddresses());
    boolean isMessageRefused =
        failure instanceof SMTPSendFailedException reply && reply.getReturnCode() >= 500;
    if (deferred.isEmpty() || isMessageRefused) {
      throw new UndeliverableException(
          "The mail server refused it, or some of its addresses: "
              + describe(failure)
              + notAddresses.map(text -> " " + text).orElse(""));
    }
    List<String> refused = texts(failure.getInvalidAddresses());
    throw new DeferredRecipientsException(
        "The mail server deferred it for %s: %s"
            .formatted(String.join(", ", deferred), describe(failure)),
        deferred,
        Stream.concat(
                refused.isEmpty()
                    ? Stream.empty()
                    : Stream.of(
                        "The mail server refused %s.".formatted(String.join(", ", refused))),
                notAddresses.stream())
            .reduce((first, second) -> first + " " + second));
  }

  private static List<String> texts(Address @Nullable [] addresses) {
    return Stream.ofNullable(addresses).flatMap(Stream::of).map(Address::toString).toList();
  }

  private void transmit(List<Address> recipients, NoticeFormatter.Mail mail)
      throws MessagingException {
    // The mail API looks for its providers through the thread's class loader.
    Thread thread = Thread.currentThread();
    ClassLoader previous = thread.getContextClassLoader();
    thread.setContextClassLoader(Mailer.class.getClassLoader());
    try {
      MimeMessage message = new MimeMessage(Session.getInstance(smtp));
      message.setFrom(
          NotificationSettings.MAIL_SENDER
              .from(settings)
              .or(() -> user)
              .orElse("headway@localhost"));
      message.setRecipients(Message.RecipientType.TO, recipients.toArray(Address[]::new));
      String subject = mail.subject().replaceAll("\\p{Cntrl}", " ");
      message.setSubject(
          subject.substring(0, Math.min(subject.length(), MAX_SUBJECT_LENGTH)), "UTF-8");
      message.setHeader("Auto-Submitted", "auto-generated");
      message.setSentDate(Date.from(settings.clock().instant()));
      message.setText(mail.text(), "UTF-8");
      Transport.send(
          message,
          user.orElse(null),
          NotificationSettings.MAIL_PASSWORD.from(settings).orElse(null));
    } finally {
      thread.setContextClassLoader(previous);
    }
  }

  private String describe(MessagingException failure) {
    List<Throwable> causes =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
            .limit(MAX_CAUSES)
            .toList();
    if (causes.stream().anyMatch(CertificateException.class::isInstance)) {
      return NotificationSettings.MAIL_CERTIFICATES.isSetIn(settings)
          ? "The mail server's certificate is neither in the file that mail.certificates names, nor signed by one there."
          : "The mail server's certificate is not trusted, or does not name mail.host. If it is self-signed or from a private CA, name its PEM file in the setting mail.certificates.";
    }
    String replies =
        causes.stream()
            .skip(1)
            .map(cause -> String.valueOf(cause.getMessage()).strip())
            .distinct()
            .collect(Collectors.joining("; "));
    return (String.valueOf(failure.getMessage()).strip()
            + (replies.isEmpty() ? "" : " (" + replies + ")"))
        .replaceAll("\\s+", " ");
  }
}
