package dev.headway.cli.client;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What becomes of the schedules and backfills of a user who is deleted or loses a right. */
record Handover(Remote remote, String user) {
  Json to(String heir, Optional<String> project) throws IOException, InterruptedException {
    return remote.send(
        "POST",
        Remote.path("users", user, "hand-over"),
        project.map(name -> Map.of("to", heir, "project", name)).orElse(Map.of("to", heir)));
  }

  List<Json> work() throws IOException, InterruptedException {
    return remote.get(Remote.path("users", user, "work")).list("items");
  }

  String tellOfHanded(List<Json> work, String heir) {
    return work.isEmpty()
        ? "%s has no schedule or backfill to hand over.".formatted(user)
        : "Handed over to %s:%s".formatted(heir, lines(work));
  }

  /** Empty, or lines that begin with a line break. */
  static String tellOfPaused(List<Json> work) {
    List<Json> paused = work.stream().filter(item -> item.has("pause")).toList();
    return paused.isEmpty()
        ? ""
        : "\nPaused, until 'headway users %s --hand-over-to NAME':%s"
            .formatted(
                paused.stream()
                    .map(item -> item.text("user"))
                    .distinct()
                    .collect(Collectors.joining("|")),
                lines(paused));
  }

  private static String lines(List<Json> work) {
    return work.stream()
        .map(
            item ->
                "\n  %s of %s/%s"
                    .formatted(item.text("title"), item.text("project"), item.text("flow")))
        .collect(Collectors.joining());
  }
}
