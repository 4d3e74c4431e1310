package dev.headway.notify;

import dev.headway.core.Settings;
import dev.headway.core.notice.UndeliverableException;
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
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.jspecify.annotations.Nullable;

/** Sends mail by SMTP. It is configured by Azkaban's {@code mail.*} settings. */
final class Mailer {
  private static final String TIMEOUT_MILLIS = "30000";
  private static final int IMPLICIT_TLS_PORT = 465;
  private static final int MAX_SUBJECT_LENGTH = 250;

  private final Settings settings;
  private final Properties smtp = new Properties();
  private final Optional<String> user;

  Mailer(Settings settings) {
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
  }

  private void set(String key, Object value) {
    smtp.setProperty("mail.smtp." + key, value.toString());
  }

  void send(List<String> recipients, NoticeFormatter.Mail mail)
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
    if (!valid.isEmpty()) {
      transmit(valid, mail);
    }
    if (!malformed.isEmpty()) {
      throw new UndeliverableException(
          "These are not addresses: %s.%s"
              .formatted(
                  String.join(", ", malformed),
                  valid.isEmpty() ? "" : " The others got the mail."));
    }
  }

  private void transmit(List<Address> recipients, NoticeFormatter.Mail mail)
      throws IOException, UndeliverableException {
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
    } catch (MessagingException e) {
      if (e instanceof SendFailedException refusal && isPermanent(refusal)) {
        throw new UndeliverableException(
            "The mail server refused it, or some of its addresses: " + describe(e));
      }
      throw new IOException(describe(e), e);
    } finally {
      thread.setContextClassLoader(previous);
    }
  }

  /**
   * Whether a retry is pointless. That includes a partial delivery, because a retry would send the
   * mail again to those who got it.
   */
  private static boolean isPermanent(SendFailedException refusal) {
    return hasAny(refusal.getValidSentAddresses())
        || (refusal instanceof SMTPSendFailedException reply
            ? reply.getReturnCode() >= 500
            : !hasAny(refusal.getValidUnsentAddresses()));
  }

  private static boolean hasAny(Address @Nullable [] addresses) {
    return addresses != null && addresses.length > 0;
  }

  private static String describe(MessagingException failure) {
    Exception cause = failure.getNextException();
    return (failure.getMessage() + (cause == null ? "" : " (" + cause.getMessage() + ")"))
        .replaceAll("\\s+", " ");
  }
}
