package dev.headway.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.headway.core.RefusedException;
import dev.headway.internal.run.RunEvent;
import dev.headway.internal.tracker.Deferrals;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Asks the user of a local run about each job that waits for approval, one at a time. It never
 * blocks, so the other jobs' output goes on meanwhile.
 */
public final class ApprovalPrompt {
  private static final Pattern ANSWER = Pattern.compile("(?i)(?:(y|yes)|n|no)(?:[\\s,:.]+(.*))?");

  private final Deferrals deferrals;
  private final BufferedReader input;
  private final String user;
  private Deferrals.@Nullable PendingApproval asked;

  /** The line that is being read. Its result is null at the end of the input. */
  private @Nullable CompletableFuture<@Nullable String> line;

  private boolean mayHaveChanged;

  public ApprovalPrompt(Deferrals deferrals, InputStream input, String user) {
    this.deferrals = deferrals;
    this.input = new BufferedReader(new InputStreamReader(input, UTF_8));
    this.user = user;
  }

  void record(RunEvent event) {
    mayHaveChanged |=
        event instanceof RunEvent.JobDeferred
            || (asked != null && event instanceof RunEvent.JobChanged);
  }

  /**
   * Returns whether a question is open, in which case no status line may overwrite what the user
   * types.
   */
  boolean isAsking() {
    return asked != null;
  }

  /** Applies an answer that has been typed, and asks the next question. */
  void advance(Terminal terminal) {
    if (asked != null && line != null && line.isDone()) {
      answer(asked, line.join());
      asked = null;
      line = null;
      mayHaveChanged = true;
    }
    if (mayHaveChanged) {
      mayHaveChanged = false;
      List<Deferrals.PendingApproval> pending = deferrals.approvals();
      if (asked == null || !pending.contains(asked)) {
        asked = pending.stream().findFirst().orElse(null);
        if (asked != null) {
          ask(asked, terminal);
        }
      }
    }
  }

  private void ask(Deferrals.PendingApproval approval, Terminal terminal) {
    terminal.line(
        terminal.paint(
            Terminal.Style.YELLOW,
            "Approve %s? Type y or n, and a comment if you like.".formatted(approval.nestedId())));
    if (line == null) {
      line =
          CompletableFuture.supplyAsync(
              this::readLine,
              work -> {
                Thread reader = new Thread(work, "approval prompt");
                reader.setDaemon(true);
                reader.start();
              });
    }
  }

  private @Nullable String readLine() {
    try {
      return input.readLine();
    } catch (IOException e) {
      return null;
    }
  }

  /** A line that is no answer changes nothing, so the question is asked again. */
  private void answer(Deferrals.PendingApproval approval, @Nullable String text) {
    Matcher answer =
        ANSWER.matcher(
            text == null
                ? "no, standard input has no answer. Run it on a terminal, or use --disable"
                : text.strip());
    try {
      if (answer.matches()) {
        deferrals.decide(
            approval.attempt(),
            new Deferrals.Verdict(
                answer.group(1) != null, user, requireNonNullElse(answer.group(2), "")));
      }
    } catch (RefusedException refusal) {
      // A conflict means that the job has just timed out or been killed.
      if (refusal.kind() != RefusedException.Kind.CONFLICT) {
        throw refusal;
      }
    }
  }
}
