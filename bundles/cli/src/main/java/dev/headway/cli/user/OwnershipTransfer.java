package dev.headway.cli.user;

import dev.headway.api.user.HandOver;
import dev.headway.api.user.OwnedWork;
import dev.headway.api.user.OwnedWorkList;
import dev.headway.cli.client.ApiClient;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Transfers the schedules and backfills of a user who is deleted or loses a right, and describes
 * the result.
 */
public record OwnershipTransfer(ApiClient client, String user) {
  public OwnedWorkList transferTo(String newOwner, Optional<String> project)
      throws IOException, InterruptedException {
    return client.send(
        "POST",
        ApiClient.path("users", user, "hand-over"),
        new HandOver(newOwner, project),
        OwnedWorkList.class);
  }

  List<OwnedWork> work() throws IOException, InterruptedException {
    return client.get(ApiClient.path("users", user, "work"), OwnedWorkList.class).items();
  }

  public String describeTransferred(List<OwnedWork> work, String newOwner) {
    return work.isEmpty()
        ? "%s has no schedule or backfill to hand over.".formatted(user)
        : "Handed over to %s:%s".formatted(newOwner, lines(work));
  }

  /** Lists the work that is paused. The text is empty, or begins with a line break. */
  public static String describePaused(List<OwnedWork> work) {
    List<OwnedWork> paused = work.stream().filter(item -> item.pause().isPresent()).toList();
    return paused.isEmpty()
        ? ""
        : "\nPaused, until 'headway users %s --hand-over-to NAME':%s"
            .formatted(
                paused.stream().map(OwnedWork::user).distinct().collect(Collectors.joining("|")),
                lines(paused));
  }

  private static String lines(List<OwnedWork> work) {
    return work.stream()
        .map(item -> "\n  %s of %s/%s".formatted(item.title(), item.project(), item.flow()))
        .collect(Collectors.joining());
  }
}
