package dev.headway.notify;

import dev.headway.core.notice.Notifier;
import dev.headway.core.notice.RunReport;
import dev.headway.core.notice.UndeliverableException;
import dev.headway.internal.run.MailOptions;
import java.io.IOException;

/** Mails a run's report to a list of addresses. */
record MailNotifier(Mailer mailer, NoticeFormatter formatter) implements Notifier {
  @Override
  public String channel() {
    return MAIL;
  }

  @Override
  public void send(String addresses, RunReport run) throws IOException, UndeliverableException {
    mailer.send(MailOptions.addresses(addresses), formatter.of(run));
  }
}
