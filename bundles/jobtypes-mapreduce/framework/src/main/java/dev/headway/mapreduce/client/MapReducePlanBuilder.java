package dev.headway.mapreduce.client;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;

/** Builds the JSON of a Headway plan from a MapReduce job's configuration and input splits. */
final class MapReducePlanBuilder {
  static final String SET_UP = "set-up";
  static final String MAP = "map";
  static final String REDUCE = "reduce";
  static final String COMMIT = "commit";
  static final String SHARED_PATHS_KEY = "mapreduce.headway.shared.paths";

  /** The JobTracker's limit on the tasks of a plan, minus the set-up task and the commit task. */
  private static final int MAX_MAPS_AND_REDUCES = 100_000 - 2;

  private final JobConf job;

  MapReducePlanBuilder(JobConf job) {
    this.job = job;
  }

  /**
   * Returns whether the job reads or writes local paths that are not declared as shared with other
   * machines.
   */
  boolean needsThisMachine() throws IOException {
    List<Path> paths = new ArrayList<>(Arrays.asList(FileInputFormat.getInputPaths(job)));
    for (String input : job.getTrimmedStrings(MultipleInputs.DIR_FORMATS)) {
      paths.add(new Path(input.split(";", 2)[0]));
    }
    Optional.ofNullable(FileOutputFormat.getOutputPath(job)).ifPresent(paths::add);
    for (Path path :
        paths.isEmpty() ? Collections.singletonList(job.getWorkingDirectory()) : paths) {
      URI whole = path.getFileSystem(job).makeQualified(path).toUri();
      if (whole.getScheme().equals("file")
          && job.getTrimmedStringCollection(SHARED_PATHS_KEY).stream()
              .noneMatch(
                  shared ->
                      Paths.get(whole.getPath()).startsWith(new Path(shared).toUri().getPath()))) {
        return true;
      }
    }
    return false;
  }

  JsonObject build(TaskSplitMetaInfo[] splits, boolean isWatched) throws IOException {
    if ((long) splits.length + job.getNumReduceTasks() > MAX_MAPS_AND_REDUCES) {
      throw new IOException(
          String.format(
              Locale.ROOT,
              "The job has %,d maps and %,d reduces, and the limit is %,d together. Use larger splits or fewer reduces, or run it on YARN.",
              splits.length,
              job.getNumReduceTasks(),
              MAX_MAPS_AND_REDUCES));
    }
    JsonArray maps = new JsonArray();
    JsonObject ofMaps = task(TaskType.MAP);
    for (TaskSplitMetaInfo split : splits) {
      JsonObject map = ofMaps.deepCopy();
      map.getAsJsonObject("properties")
          .addProperty("headway.task.split", String.valueOf(split.getStartOffset()));
      map.add(
          "hosts",
          array(Stream.of(split.getLocations()).filter(host -> !host.equals("localhost"))));
      maps.add(map);
    }
    JsonArray stages = new JsonArray();
    stages.add(committerStage(SET_UP, "IDEMPOTENT"));
    stages.add(mapOrReduceStage(MAP, TaskType.MAP, maps));
    if (job.getNumReduceTasks() > 0) {
      stages.add(reduceStage());
    }
    stages.add(committerStage(COMMIT, "UNINTERRUPTIBLE"));
    JsonObject plan = new JsonObject();
    plan.addProperty(
        "name", job.getJobName().substring(0, Math.min(job.getJobName().length(), 1000)));
    plan.add("stages", stages);
    plan.add("cleanUp", ofMaps);
    plan.addProperty("reach", needsThisMachine() ? "HERE" : "ANYWHERE");
    if (!job.getQueueName().equals(JobConf.DEFAULT_QUEUE_NAME)) {
      plan.addProperty("queue", job.getQueueName());
    }
    plan.addProperty("mostFailuresOnWorker", job.getMaxTaskFailuresPerTracker());
    plan.addProperty("isWatched", isWatched);
    return plan;
  }

  private JsonObject reduceStage() {
    JsonArray tasks = new JsonArray();
    Collections.nCopies(job.getNumReduceTasks(), task(TaskType.REDUCE)).forEach(tasks::add);
    JsonObject feed = new JsonObject();
    feed.addProperty(
        "startShare", job.getFloat(MRJobConfig.COMPLETED_MAPS_FOR_REDUCE_SLOWSTART, 0.05f));
    feed.addProperty("mostBytes", Math.max(0, job.getLong("mapreduce.reduce.input.limit", 0)));
    JsonObject stage = mapOrReduceStage(REDUCE, TaskType.REDUCE, tasks);
    stage.add("feed", feed);
    return stage;
  }

  /**
   * Builds the map or the reduce stage. Hadoop's keys for the two differ only in the word "map" or
   * "reduce", which is {@code name}.
   */
  private JsonObject mapOrReduceStage(String name, TaskType type, JsonArray tasks) {
    int limit = Math.max(0, job.getInt("mapreduce.job.running." + name + ".limit", 0));
    List<String> traits = new ArrayList<>(Collections.singletonList("IDEMPOTENT"));
    if (job.getBoolean("mapreduce." + name + ".speculative", true)) {
      traits.add("SPECULATIVE");
    }
    // More JVMs than processors would only compile the same code more often.
    if (limit == 0) {
      traits.add("PROCESSOR_BOUND");
    }
    JsonObject stage = stage(name, tasks, traits.stream());
    stage.addProperty("attempts", Math.max(1, job.getInt("mapreduce." + name + ".maxattempts", 4)));
    stage.addProperty(
        "toleratedPercent", job.getInt("mapreduce." + name + ".failures.maxpercent", 0));
    stage.addProperty("parallelism", limit);
    stage.addProperty("memory", (long) job.getMemoryRequired(type) << 20);
    return stage;
  }

  /**
   * Builds the set-up or the commit stage. Its one task has the JVM options of a map, so that it
   * can share a warm JVM with the maps.
   */
  private JsonObject committerStage(String name, String trait) {
    JsonArray tasks = new JsonArray();
    tasks.add(task(TaskType.MAP));
    JsonObject stage = stage(name, tasks, Stream.of(trait));
    stage.addProperty("attempts", 1);
    // An output committer reports no progress, so the timeout must cover its whole running time.
    long timeoutMillis = stage.get("patienceMillis").getAsLong();
    stage.addProperty(
        "patienceMillis",
        timeoutMillis == 0 ? 0 : Math.max(timeoutMillis, TimeUnit.HOURS.toMillis(1)));
    return stage;
  }

  private JsonObject stage(String name, JsonArray tasks, Stream<String> traits) {
    JsonObject stage = new JsonObject();
    stage.addProperty("name", name);
    stage.add("tasks", tasks);
    stage.add("traits", array(traits));
    stage.addProperty(
        "patienceMillis",
        Math.max(
            0, job.getLong(MRJobConfig.TASK_TIMEOUT, MRJobConfig.DEFAULT_TASK_TIMEOUT_MILLIS)));
    return stage;
  }

  private JsonObject task(TaskType type) {
    JsonObject properties = new JsonObject();
    properties.addProperty("headway.task.java.options", job.getTaskJavaOpts(type));
    String key =
        type == TaskType.MAP ? JobConf.MAPRED_MAP_TASK_ENV : JobConf.MAPRED_REDUCE_TASK_ENV;
    Map<String, String> variables = new TreeMap<>();
    for (String pair : job.get(key, job.get("mapred.child.env", "")).split(",(?=\\s*\\w+=)", -1)) {
      if (pair.contains("=")) {
        variables.put(pair.split("=", 2)[0].trim(), pair.split("=", 2)[1]);
      }
    }
    variables.putAll(job.getPropsWithPrefix(key + "."));
    variables.forEach((name, value) -> properties.addProperty("headway.task.env." + name, value));
    JsonObject task = new JsonObject();
    task.add("properties", properties);
    return task;
  }

  private static JsonArray array(Stream<String> words) {
    JsonArray array = new JsonArray();
    words.forEach(array::add);
    return array;
  }
}
