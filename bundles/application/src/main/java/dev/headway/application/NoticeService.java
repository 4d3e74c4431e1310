package dev.headway.application;

import dev.headway.auth.access.Caller;
import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.user.Right;
import dev.headway.internal.alert.ChannelTester;
import dev.headway.internal.project.Project;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.settings.NotificationSettings;
import dev.headway.internal.store.Outbox;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Tests the channels of notices, and lists those that keep failing. */
public final class NoticeService {
  /** One or two failed tries are usual, for example when a mail server greylists. */
  private static final int MIN_FAILURES = 3;

  /** Long enough to cover a weekend. */
  private static final Duration RECENT_PERIOD = Duration.ofDays(3);

  /** A channel that a project's notices do not reach. */
  public record FailingChannel(Project project, Outbox.FailingChannel channel) {}

  private final AccessControl access;
  private final BackendServices services;

  private final ChannelTester tester;

  NoticeService(AccessControl access, BackendServices services, ChannelTester tester) {
    this.access = access;
    this.services = services;

    this.tester = tester;
  }

  /**
   * Tests the server's own channels and its mail. Without addresses, the mail goes to the caller,
   * or else to the sender.
   */
  public List<ChannelTester.Result> testSite(Caller caller, List<String> addresses) {
    access.require(caller, Right.ADMIN);
    Settings settings = services.settings();
    List<String> recipients = MailOptions.addresses(String.join(",", addresses));
    if (recipients.isEmpty() && NotificationSettings.MAIL_HOST.isSetIn(settings)) {
      recipients =
          List.of(
              Optional.ofNullable(caller.user().email())
                  .or(
                      () ->
                          NotificationSettings.MAIL_SENDER
                              .from(settings)
                              .map(sender -> sender.replaceAll(".*<|>.*", "")))
                  .or(
                      () ->
                          NotificationSettings.MAIL_USER
                              .from(settings)
                              .filter(name -> name.contains("@")))
                  .orElseThrow(
                      () ->
                          RefusedException.invalid(
                              "Give an address for the test mail, as in --mail ann@example.org.")));
    }
    return unlessEmpty(
        tester.testSite(caller.name(), recipients),
        "The server has no channel to test. Set mail.host or a key such as headway.notify.slack in its settings, or name a project and a flow.");
  }

  /**
   * Tests a flow's own channels. It needs the right to run the flow, which can send through them
   * too.
   */
  public List<ChannelTester.Result> testFlow(Caller caller, String projectName, String flow) {
    Project project = access.project(caller, projectName, Right.EXECUTE);
    if (services.catalog().definition(project).runnableFlow(flow).isEmpty()) {
      throw RefusedException.notFound(
          "Project %s has no flow named '%s'.".formatted(project.name(), flow));
    }
    return unlessEmpty(
        tester.testFlow(caller.name(), project, flow),
        "Flow %s has no channel to test. Set failure.emails or a key such as headway.notify.slack in it."
            .formatted(flow));
  }

  private static List<ChannelTester.Result> unlessEmpty(
      List<ChannelTester.Result> results, String refusal) {
    if (results.isEmpty()) {
      throw RefusedException.invalid(refusal);
    }
    return results;
  }

  /**
   * Returns the channels of the caller's projects that have recently lost a notice or failed
   * repeatedly, and have delivered none since.
   */
  public List<FailingChannel> failing(Caller caller) {
    return services
        .outbox()
        .failingSince(services.settings().clock().millis() - RECENT_PERIOD.toMillis())
        .stream()
        .filter(channel -> channel.dropped() > 0 || channel.failures() >= MIN_FAILURES)
        .flatMap(
            channel ->
                services
                    .catalog()
                    .find(channel.projectId())
                    .filter(
                        project -> !project.isDeleted() && AccessControl.canRead(caller, project))
                    .map(project -> new FailingChannel(project, channel))
                    .stream())
        .limit(OverviewService.MAX_ITEMS)
        .toList();
  }
}
