package dev.headway.mapreduce.client;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobPriority;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * The state of a MapReduce job, parsed from the JSON summary of its plan. The field names are those
 * of the JSON.
 */
final class MapReduceJobState {
  /** The progress of one stage. */
  static final class Progress {
    String name = "";
    int tasks;
    int percent;
  }

  /** A failed task attempt. */
  static final class Failure {
    String stage = "";
    int index;
    int attempt;
    String reason = "";

    TaskAttemptID id(JobID job) {
      return new TaskAttemptID(
          new TaskID(
              job,
              stage.equals(MapReducePlanBuilder.REDUCE) ? TaskType.REDUCE : TaskType.MAP,
              index),
          attempt);
    }
  }

  String name = "";
  String status = "QUEUED";
  String reason = "";
  List<Progress> stages = new ArrayList<>();
  List<Failure> failures = new ArrayList<>();
  Map<String, Map<String, Long>> counters = new TreeMap<>();
  transient String user = "";
  transient long startTime;

  static MapReduceJobState of(JsonElement plan) {
    return new Gson().fromJson(plan, MapReduceJobState.class);
  }

  JobStatus.State state() {
    switch (status) {
      case "QUEUED":
        return JobStatus.State.PREP;
      case "SUCCEEDED":
      case "FAILED":
      case "KILLED":
        return JobStatus.State.valueOf(status);
      default:
        return JobStatus.State.RUNNING;
    }
  }

  boolean hasEnded() {
    return state() != JobStatus.State.PREP && state() != JobStatus.State.RUNNING;
  }

  List<Failure> taskFailures() {
    return failures.stream()
        .filter(
            failure ->
                failure.stage.equals(MapReducePlanBuilder.MAP)
                    || failure.stage.equals(MapReducePlanBuilder.REDUCE))
        .collect(Collectors.toList());
  }

  private float progressOf(String stage) {
    return stages.stream()
        .filter(any -> any.name.equals(stage))
        .findFirst()
        .map(found -> found.percent / 100f)
        .orElse(0f);
  }

  JobStatus toStatus(JobID id) {
    // An anonymous subclass is needed because the setters are protected. Hadoop reads settings from
    // the job file if it exists, so this passes a path that exists on no machine.
    return new JobStatus(
        id,
        progressOf(MapReducePlanBuilder.SET_UP),
        progressOf(MapReducePlanBuilder.MAP),
        progressOf(MapReducePlanBuilder.REDUCE),
        progressOf(MapReducePlanBuilder.COMMIT),
        state(),
        JobPriority.NORMAL,
        user,
        name,
        "/headway/" + id + ".xml",
        "") {
      {
        setFailureInfo(reason);
        setStartTime(MapReduceJobState.this.startTime);
      }
    };
  }

  static Counters toCounters(Map<String, Map<String, Long>> values) {
    Counters counters = new Counters();
    values.forEach(
        (group, named) ->
            named.forEach(
                (counter, value) -> counters.findCounter(group, counter).setValue(value)));
    return counters;
  }
}
