package dev.headway.notify;

import dev.headway.core.notice.RunReport;
import dev.headway.core.notice.UndeliverableException;
import java.io.IOException;

/**
 * A way to deliver a report about a run. Unlike a {@link Notifier}, it returns the receiver's
 * answer.
 */
interface Channel {
  /** Sends the report, and returns a sentence about how it was accepted. */
  String send(String destination, RunReport run)
      throws IOException, InterruptedException, UndeliverableException;
}
