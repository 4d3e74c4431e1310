package dev.headway.internal.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Mail, webhooks and job callbacks. */
public final class NotificationSettings {
  static final SettingGroup GROUP = new SettingGroup("Notifications");

  public static final Setting<Optional<String>> MAIL_HOST =
      GROUP.text(
          "mail.host",
          "Mail is sent through the SMTP server at this host. If it is not set, no mail is sent.");

  public static final Setting<Integer> MAIL_PORT =
      GROUP.number(
          "mail.port",
          25,
          "The SMTP server listens on this port. On port 465 the connection uses TLS from the start.");

  public static final Setting<Boolean> MAIL_TLS =
      GROUP.flag("mail.tls", false, "If true, the SMTP connection must be upgraded with STARTTLS.");

  public static final Setting<Optional<Path>> MAIL_CERTIFICATES =
      GROUP.path(
          "mail.certificates",
          "The certificates in this PEM file are trusted for the SMTP server. By default, Java's trusted certificates are used.");

  public static final Setting<Boolean> MAIL_AUTH =
      GROUP.flag(
          "mail.useAuth",
          true,
          "If true and mail.user is set, Headway logs in to the SMTP server.");

  public static final Setting<Optional<String>> MAIL_USER =
      GROUP.text("mail.user", "Headway logs in to the SMTP server with this user name.");

  public static final Setting<Optional<String>> MAIL_PASSWORD =
      GROUP.text("mail.password", "Headway logs in to the SMTP server with this password.");

  public static final Setting<Optional<String>> MAIL_SENDER =
      GROUP.text("mail.sender", "Mail is sent from this address. The default is mail.user.");

  public static final Setting<Optional<String>> WEBHOOK =
      GROUP.text(
          "headway.notify.webhook",
          "A report is posted to this URL at the end of every run. The keys of the other channels, such as headway.notify.slack, work in the same way.");

  public static final Setting<Boolean> ONLY_FAILURES =
      GROUP.flag(
          "headway.notify.only.failures",
          false,
          "If true, the server's own channels are told only of runs that did not succeed.");

  public static final Setting<Optional<String>> ALLOWED_HOSTS =
      GROUP.text(
          "headway.callback.hosts",
          "Callbacks and webhooks may reach only these hosts, written as in a.org, *.b.org, c.org:8080. By default, any host is allowed.");

  public static final Setting<Optional<String>> ALLOWED_LOCAL_HOSTS =
      GROUP.text(
          "headway.callback.local.hosts",
          "Callbacks and webhooks may reach these hosts even if they have a loopback or link-local address, as localhost:9000 does. By default, no such host is allowed.");

  public static final Setting<Duration> CALLBACK_TIMEOUT =
      GROUP.duration(
          "headway.callback.timeout",
          "30s",
          "A callback or a webhook fails if it takes longer than this.");

  public static final Setting<Integer> MAX_CALLBACKS =
      GROUP.number(
          "jobcallback.max_count", 3, "A job may have up to this many callbacks for each event.");

  public static final Setting<Integer> MAX_CALLBACK_BODY =
      GROUP.number(
          "jobcallback.max.body.length",
          4096,
          "The body of a callback may have up to this many characters.");

  public static final Setting<Duration> RETRY_DELAY =
      GROUP.duration(
          "headway.outbox.retry.delay",
          "10s",
          "A notification that fails is sent again after this delay, which doubles each time, up to an hour.");

  public static final Setting<Integer> MAX_TRIES =
      GROUP.number(
          "headway.outbox.tries",
          32,
          "A notification is tried up to this many times before it is dropped.");

  private NotificationSettings() {}
}
