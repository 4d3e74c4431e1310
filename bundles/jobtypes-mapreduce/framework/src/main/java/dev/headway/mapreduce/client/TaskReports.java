package dev.headway.mapreduce.client;

import com.google.gson.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.mapred.TIPStatus;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskReport;

/** Converts a task, in the JSON form of Headway's API, to Hadoop's task report. */
final class TaskReports {
  private TaskReports() {}

  static TaskReport of(TaskID id, JsonObject task) {
    List<JsonObject> attempts = new ArrayList<>();
    task.getAsJsonArray("attempts").forEach(attempt -> attempts.add(attempt.getAsJsonObject()));
    Optional<JsonObject> winner = withStatus(attempts, "SUCCEEDED").findFirst();
    Optional<JsonObject> shown =
        winner.isPresent() ? winner : attempts.stream().reduce((earlier, later) -> later);
    Optional<JsonObject> details = shown.map(attempt -> attempt.getAsJsonObject("details"));
    String status = task.get("status").getAsString();
    // An anonymous subclass is needed because the setters are protected.
    return new TaskReport(
        org.apache.hadoop.mapred.TaskID.downgrade(id),
        details.map(any -> any.get("percent")).map(percent -> percent.getAsInt() / 100f).orElse(0f),
        status,
        attempts.stream()
            .filter(attempt -> attempt.has("reason"))
            .map(attempt -> attempt.get("reason").getAsString())
            .toArray(String[]::new),
        statusOf(status),
        time(shown, "startTime"),
        time(shown, "endTime"),
        MapReduceJobState.toCounters(
            details.map(MapReduceJobState::of).orElseGet(MapReduceJobState::new).counters)) {
      {
        winner.ifPresent(attempt -> setSuccessfulAttemptId(idOf(id, attempt)));
        setRunningTaskAttemptIds(
            withStatus(attempts, "RUNNING")
                .map(attempt -> idOf(id, attempt))
                .collect(Collectors.toList()));
      }
    };
  }

  private static Stream<JsonObject> withStatus(List<JsonObject> attempts, String status) {
    return attempts.stream().filter(attempt -> attempt.get("status").getAsString().equals(status));
  }

  private static TaskAttemptID idOf(TaskID task, JsonObject attempt) {
    return new TaskAttemptID(task, attempt.get("attempt").getAsInt());
  }

  private static long time(Optional<JsonObject> attempt, String member) {
    return attempt
        .map(any -> any.get(member))
        .map(time -> Instant.parse(time.getAsString()).toEpochMilli())
        .orElse(0L);
  }

  private static TIPStatus statusOf(String status) {
    switch (status) {
      case "QUEUED":
        return TIPStatus.PENDING;
      case "SUCCEEDED":
        return TIPStatus.COMPLETE;
      case "CANCELLED":
        return TIPStatus.KILLED;
      default:
        return TIPStatus.valueOf(status);
    }
  }
}
