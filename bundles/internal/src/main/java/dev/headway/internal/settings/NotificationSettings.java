package dev.headway.internal.settings;

import java.time.Duration;
import java.util.Optional;

/** Mail, webhooks and job callbacks. */
public final class NotificationSettings {
  static final SettingGroup GROUP = new SettingGroup("Notifications");

  public static final Setting<Optional<String>> MAIL_HOST =
      GROUP.text("mail.host", "The SMTP server. Mail is sent only if this is set.");

  public static final Setting<Integer> MAIL_PORT =
      GROUP.number(
          "mail.port", 25, "The SMTP port. On port 465 the connection uses TLS from the start.");

  public static final Setting<Boolean> MAIL_TLS =
      GROUP.flag("mail.tls", false, "Whether STARTTLS is required.");

  public static final Setting<Boolean> MAIL_AUTH =
      GROUP.flag("mail.useAuth", true, "Whether to log in as mail.user.");

  public static final Setting<Optional<String>> MAIL_USER =
      GROUP.text("mail.user", "The user name for the SMTP server.");

  public static final Setting<Optional<String>> MAIL_PASSWORD =
      GROUP.text("mail.password", "The password for the SMTP server.");

  public static final Setting<Optional<String>> MAIL_SENDER =
      GROUP.text("mail.sender", "The sender's address. The default is mail.user.");

  public static final Setting<Optional<String>> WEBHOOK =
      GROUP.text("headway.notify.webhook", "A URL that is called at the end of every run.");

  public static final Setting<Boolean> ONLY_FAILURES =
      GROUP.flag(
          "headway.notify.only.failures",
          false,
          "With true, it is called only for runs that did not succeed.");

  public static final Setting<Optional<String>> ALLOWED_HOSTS =
      GROUP.text(
          "headway.callback.hosts",
          "The hosts that callbacks and webhooks may reach, as in a.org, *.b.org, c.org:8080. By default, any host.");

  public static final Setting<Optional<String>> ALLOWED_LOCAL_HOSTS =
      GROUP.text(
          "headway.callback.local.hosts",
          "The hosts that may have a loopback or link-local address, such as localhost:9000. By default, none.");

  public static final Setting<Duration> CALLBACK_TIMEOUT =
      GROUP.duration(
          "headway.callback.timeout", "30s", "How long a callback or a webhook may take.");

  public static final Setting<Integer> MAX_CALLBACKS =
      GROUP.number("jobcallback.max_count", 3, "How many callbacks a job may have for each event.");

  public static final Setting<Integer> MAX_CALLBACK_BODY =
      GROUP.number(
          "jobcallback.max.body.length", 4096, "The longest body of a callback, in characters.");

  public static final Setting<Duration> RETRY_DELAY =
      GROUP.duration(
          "headway.outbox.retry.delay",
          "10s",
          "A notification that fails is sent again after this delay, which doubles each time, up to an hour.");

  public static final Setting<Integer> MAX_TRIES =
      GROUP.number("headway.outbox.tries", 32, "How many times a notification is tried.");

  private NotificationSettings() {}
}
