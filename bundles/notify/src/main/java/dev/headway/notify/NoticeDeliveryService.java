package dev.headway.notify;

import dev.headway.core.Settings;
import dev.headway.core.notice.Notifier;
import dev.headway.core.notice.UndeliverableException;
import dev.headway.internal.log.RunLogs;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.store.AuditLog;
import dev.headway.internal.store.Outbox;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferencePolicyOption;

/** Routes each notice to its channel. It runs only in a server, so a local run sends no notices. */
@Component(
    immediate = true,
    service = {})
public final class NoticeDeliveryService {
  private final CallbackClient callbackClient;
  private final Mailer mailer;
  private final NoticeFormatter formatter;
  private final List<Notifier> builtIn;
  private final List<Notifier> dropIns;
  private final OutboxDispatcher dispatcher;

  @Activate
  public NoticeDeliveryService(
      @Reference(target = Settings.WEB) Settings settings,
      @Reference Outbox outbox,
      @Reference AuditLog audit,
      @Reference RunLogs logs,
      @Reference(policyOption = ReferencePolicyOption.GREEDY) List<Notifier> dropIns) {
    this.callbackClient = new CallbackClient(settings);
    this.mailer = new Mailer(settings);
    this.formatter = new NoticeFormatter(settings, logs::jobLogTail);
    this.builtIn =
        List.of(
            new MailNotifier(mailer, formatter), new WebhookNotifier(callbackClient, formatter));
    this.dropIns = dropIns;
    this.dispatcher = new OutboxDispatcher(settings, outbox, audit, this::send);
  }

  private void send(Notice notice)
      throws IOException, InterruptedException, UndeliverableException {
    if (notice instanceof Notice.Callback callback) {
      callbackClient.send(callback.method(), callback.url(), callback.headers(), callback.body());
    } else if (notice instanceof Notice.JobEdited edit) {
      mailer.send(edit.recipients(), formatter.of(edit));
    } else if (notice instanceof Notice.RunUpdate update) {
      Stream.concat(dropIns.stream(), builtIn.stream())
          .filter(notifier -> notifier.channel().equals(update.channel()))
          .findFirst()
          // An IOException causes a retry, because the channel's bundle may only have failed to
          // start.
          .orElseThrow(
              () ->
                  new IOException("No bundle offers the channel '%s'.".formatted(update.channel())))
          .send(update.destination(), update.run());
    }
  }

  @Deactivate
  public void stop() {
    dispatcher.close();
  }
}
