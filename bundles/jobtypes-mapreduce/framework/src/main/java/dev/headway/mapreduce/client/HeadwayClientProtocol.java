package dev.headway.mapreduce.client;

import dev.headway.mapreduce.ParcelManifest;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.mapreduce.split.SplitMetaInfoReader;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/**
 * Implements the protocol through which Hadoop's client talks to a cluster. Before the client
 * submits a job, it has already checked the input and the output, and computed the splits.
 */
final class HeadwayClientProtocol extends UnsupportedClientCalls {
  /** How long a job's state is cached. One round of the client's polling makes several calls. */
  private static final long STATE_CACHE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final JobTrackerChannel channel;
  private final Configuration settings;
  private @Nullable JobID lastId;
  private Optional<MapReduceJobState> lastState = Optional.empty();
  private long lastTime;

  HeadwayClientProtocol(JobTrackerChannel channel, Configuration settings) {
    this.channel = channel;
    this.settings = settings;
  }

  @Override
  public JobID getNewJobID() {
    return new JobID("headway" + ThreadLocalRandom.current().nextLong(Long.MAX_VALUE), 1);
  }

  @Override
  public String getSystemDir() {
    return FileUtils.getTempDirectory().toURI().toString();
  }

  /**
   * Returns a staging path that does not exist yet, inside a private temporary folder. Hadoop
   * rejects an existing folder whose owner is not the job's user, so Hadoop must create the last
   * folder itself.
   */
  @Override
  public String getStagingAreaDir() throws IOException {
    File own = Files.createTempDirectory("headway-staging").toFile();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(own)));
    return new Path("file", null, own + "/jobs").toString();
  }

  @Override
  public JobStatus submitJob(JobID id, String folder, Credentials credentials)
      throws IOException, InterruptedException {
    File staging = new File(new Path(folder).toUri().getPath());
    try {
      JobConf job = new JobConf(new Path(folder, ParcelManifest.CONFIGURATION));
      if (job.getBoolean(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, false)) {
        throw new IOException("Headway does not encrypt intermediate data. Run this job on YARN.");
      }
      TaskSplitMetaInfo[] splits =
          SplitMetaInfoReader.readSplitMetaInfo(
              id, FileSystem.getLocal(settings), job, new Path(folder));
      MapReducePlanBuilder planBuilder = new MapReducePlanBuilder(job);
      File parcel = new File(staging, "parcel.zip");
      try (ParcelPacker packer = new ParcelPacker(job, staging, parcel)) {
        packer.pack(id, planBuilder.build(splits, channel.isWatched()), splits.length, credentials);
      }
      MapReduceJobState state = new MapReduceJobState();
      state.name = job.getJobName();
      overwriteId(id, channel.submit(parcel.toPath(), job, planBuilder.needsThisMachine()));
      return state.toStatus(id);
    } finally {
      FileUtils.deleteQuietly(staging);
    }
  }

  /**
   * Overwrites a job id in place. Hadoop needs an id before it submits the job and keeps using that
   * object, but Headway assigns the permanent id only at submission.
   */
  private static void overwriteId(JobID provisional, JobID permanent) throws IOException {
    provisional.readFields(
        new DataInputStream(new ByteArrayInputStream(WritableUtils.toByteArray(permanent))));
  }

  private synchronized Optional<MapReduceJobState> findState(JobID id)
      throws IOException, InterruptedException {
    if (!id.equals(lastId) || System.nanoTime() - lastTime > STATE_CACHE_NANOS) {
      lastState = channel.findState(id);
      lastId = id;
      lastTime = System.nanoTime();
    }
    return lastState;
  }

  private MapReduceJobState requireState(JobID id) throws IOException, InterruptedException {
    return findState(id).orElseThrow(() -> new IOException("Headway has no job " + id + "."));
  }

  @Override
  public @Nullable JobStatus getJobStatus(JobID id) throws IOException, InterruptedException {
    return findState(id).map(state -> state.toStatus(id)).orElse(null);
  }

  @Override
  public JobStatus[] getAllJobs() throws IOException, InterruptedException {
    List<JobStatus> jobs = new ArrayList<>();
    for (JobID id : channel.list()) {
      findState(id).ifPresent(state -> jobs.add(state.toStatus(id)));
    }
    return jobs.toArray(new JobStatus[0]);
  }

  /** Kills a job, and waits until its tasks have ended and its output has been cleaned up. */
  @Override
  public void killJob(JobID id) throws IOException, InterruptedException {
    if (!requireState(id).hasEnded()) {
      channel.kill(id);
    }
    while (!requireState(id).hasEnded()) {
      Thread.sleep(100);
    }
  }

  @Override
  public Counters getJobCounters(JobID id) throws IOException, InterruptedException {
    MapReduceJobState state = requireState(id);
    Counters counters = MapReduceJobState.toCounters(state.counters);
    for (MapReduceJobState.Progress stage : state.stages) {
      if (stage.name.equals(MapReducePlanBuilder.MAP)
          || stage.name.equals(MapReducePlanBuilder.REDUCE)) {
        counters
            .findCounter(
                stage.name.equals(MapReducePlanBuilder.MAP)
                    ? JobCounter.TOTAL_LAUNCHED_MAPS
                    : JobCounter.TOTAL_LAUNCHED_REDUCES)
            .setValue(
                stage.tasks
                    + state.failures.stream()
                        .filter(failure -> failure.stage.equals(stage.name))
                        .count());
      }
    }
    return counters;
  }

  /** Returns events only for failed attempts, which are the only ones that the client prints. */
  @Override
  public TaskCompletionEvent[] getTaskCompletionEvents(JobID id, int from, int max)
      throws IOException, InterruptedException {
    List<MapReduceJobState.Failure> failures = requireState(id).taskFailures();
    return IntStream.range(from, failures.size())
        .limit(max)
        .mapToObj(
            number -> {
              MapReduceJobState.Failure failure = failures.get(number);
              return new TaskCompletionEvent(
                  number,
                  failure.id(id),
                  failure.index,
                  failure.stage.equals(MapReducePlanBuilder.MAP),
                  TaskCompletionEvent.Status.FAILED,
                  "");
            })
        .toArray(TaskCompletionEvent[]::new);
  }

  @Override
  public String[] getTaskDiagnostics(TaskAttemptID attempt)
      throws IOException, InterruptedException {
    return requireState(attempt.getJobID()).taskFailures().stream()
        .filter(failure -> failure.id(attempt.getJobID()).equals(attempt))
        .map(failure -> failure.reason)
        .toArray(String[]::new);
  }

  @Override
  public TaskReport[] getTaskReports(JobID id, TaskType type)
      throws IOException, InterruptedException {
    return channel.tasks(id).stream()
        .filter(task -> task.get("stage").getAsString().equalsIgnoreCase(type.name()))
        .map(task -> TaskReports.of(new TaskID(id, type, task.get("index").getAsInt()), task))
        .toArray(TaskReport[]::new);
  }
}
