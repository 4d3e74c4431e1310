package dev.headway.cli.client;

import com.google.gson.Gson;
import dev.headway.core.RefusedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Keeps a command that changes one setting of a schedule from dropping the others unnoticed.
 *
 * @param old the setting that is about to be replaced
 */
record ScheduleReplacement(Json old) {
  /** Adds to a new setting what it keeps of the old, and refuses it if it would lose more. */
  void carryInto(Map<String, Object> setting) {
    setting.putIfAbsent("zone", old.text("zone"));
    if (old.text("period").equals(setting.get("period"))) {
      setting.putIfAbsent("start", old.text("start"));
    }
    List<String> lost = lostBy(Json.parse(new Gson().toJson(setting)));
    if (!lost.isEmpty()) {
      throw RefusedException.conflict(
          "The schedule would lose %s. Give that again, or add --replace to drop it."
              .formatted(String.join(", ", lost)));
    }
  }

  private List<String> lostBy(Json next) {
    List<String> lost = new ArrayList<>();
    Stream.of("deadline", "end", "maxWait", "missed")
        .filter(name -> old.has(name) && !next.has(name) && !old.text(name).equals("LATEST"))
        .forEach(
            name -> lost.add("--" + name.replace("maxWait", "max-wait") + " " + old.text(name)));
    old.list("conditions").stream()
        .filter(
            condition ->
                next.list("conditions").stream()
                    .noneMatch(other -> other.text("type").equals(condition.text("type"))))
        .forEach(
            condition ->
                lost.add(
                    "the condition "
                        + condition.text("type")
                        + " "
                        + condition.child("parameters").asMap()));
    if (next.has("options")) {
      lost.addAll(lostOptions(old.child("options"), next.child("options")));
    }
    return lost;
  }

  private static List<String> lostOptions(Json before, Json after) {
    List<String> lost = new ArrayList<>();
    before.child("parameters").asMap().keySet().stream()
        .filter(key -> !after.child("parameters").has(key))
        .forEach(key -> lost.add("-p " + key));
    if (!after.has("concurrency") && !before.text("concurrency").equals("SKIP")) {
      lost.add("--concurrency " + before.text("concurrency"));
    }
    if (!before.texts("disabled").isEmpty()) {
      lost.add("the disabling of " + before.joined("disabled"));
    }
    if (!before.child("nodeProperties").object().isEmpty()) {
      lost.add("its nodeProperties");
    }
    Stream.of("failureAction", "successEmails", "failureEmails")
        .filter(before::has)
        .forEach(name -> lost.add("its " + name));
    return lost;
  }
}
