package dev.headway.notify;

import dev.headway.internal.notice.Notice;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The mail server has deferred some recipients of a mail. Only those may get it again. */
final class DeferredRecipientsException extends IOException {
  private static final long serialVersionUID = 1;

  private final transient List<String> deferred;
  private final @Nullable String refusal;

  DeferredRecipientsException(String message, List<String> deferred, Optional<String> refusal) {
    super(message);
    this.deferred = deferred;
    this.refusal = refusal.orElse(null);
  }

  /** Returns the notice for the deferred recipients alone. */
  Notice remainderOf(Notice notice) {
    if (notice instanceof Notice.JobEdited edit) {
      return new Notice.JobEdited(
          edit.projectId(), deferred, edit.project(), edit.flow(), edit.job(), edit.user());
    }
    Notice.RunUpdate update = (Notice.RunUpdate) notice;
    return new Notice.RunUpdate(
        update.projectId(), update.channel(), String.join(",", deferred), update.run());
  }

  /** Says which of the other recipients will never get the mail, if any. */
  Optional<String> refusal() {
    return Optional.ofNullable(refusal);
  }
}
