package dev.headway.mapreduce.client;

import dev.headway.mapreduce.Contents;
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
final class Protocol extends UnusedCalls {
  /** How long a job's state is cached. One round of the client's polling makes several calls. */
  private static final long FRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final Channel channel;
  private final Configuration settings;
  private @Nullable JobID lastId;
  private Optional<Standing> lastStanding = Optional.empty();
  private long lastTime;

  Protocol(Channel channel, Configuration settings) {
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
      JobConf job = new JobConf(new Path(folder, Contents.CONFIGURATION));
      if (job.getBoolean(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, false)) {
        throw new IOException("Headway does not encrypt intermediate data. Run this job on YARN.");
      }
      TaskSplitMetaInfo[] splits =
          SplitMetaInfoReader.readSplitMetaInfo(
              id, FileSystem.getLocal(settings), job, new Path(folder));
      Plans plans = new Plans(job);
      File parcel = new File(staging, "parcel.zip");
      try (Packer packer = new Packer(job, staging, parcel)) {
        packer.pack(id, plans.of(splits, channel.isWatched()), splits.length, credentials);
      }
      Standing standing = new Standing();
      standing.name = job.getJobName();
      rename(id, channel.submit(parcel.toPath(), job, plans.needsThisMachine()));
      return standing.toStatus(id);
    } finally {
      FileUtils.deleteQuietly(staging);
    }
  }

  /**
   * Overwrites a job id in place. Hadoop needs an id before it submits the job and keeps using that
   * object, but Headway assigns the permanent id only at submission.
   */
  private static void rename(JobID provisional, JobID lasting) throws IOException {
    provisional.readFields(
        new DataInputStream(new ByteArrayInputStream(WritableUtils.toByteArray(lasting))));
  }

  private synchronized Optional<Standing> look(JobID id) throws IOException, InterruptedException {
    if (!id.equals(lastId) || System.nanoTime() - lastTime > FRESH_NANOS) {
      lastStanding = channel.look(id);
      lastId = id;
      lastTime = System.nanoTime();
    }
    return lastStanding;
  }

  private Standing require(JobID id) throws IOException, InterruptedException {
    return look(id).orElseThrow(() -> new IOException("Headway has no job " + id + "."));
  }

  @Override
  public @Nullable JobStatus getJobStatus(JobID id) throws IOException, InterruptedException {
    return look(id).map(standing -> standing.toStatus(id)).orElse(null);
  }

  @Override
  public JobStatus[] getAllJobs() throws IOException, InterruptedException {
    List<JobStatus> jobs = new ArrayList<>();
    for (JobID id : channel.list()) {
      look(id).ifPresent(standing -> jobs.add(standing.toStatus(id)));
    }
    return jobs.toArray(new JobStatus[0]);
  }

  /** Kills a job, and waits until its tasks have ended and its output has been cleaned up. */
  @Override
  public void killJob(JobID id) throws IOException, InterruptedException {
    if (!require(id).hasEnded()) {
      channel.kill(id);
    }
    while (!require(id).hasEnded()) {
      Thread.sleep(100);
    }
  }

  @Override
  public Counters getJobCounters(JobID id) throws IOException, InterruptedException {
    Standing standing = require(id);
    Counters counters = Standing.toCounters(standing.counters);
    for (Standing.Progress stage : standing.stages) {
      if (stage.name.equals(Plans.MAP) || stage.name.equals(Plans.REDUCE)) {
        counters
            .findCounter(
                stage.name.equals(Plans.MAP)
                    ? JobCounter.TOTAL_LAUNCHED_MAPS
                    : JobCounter.TOTAL_LAUNCHED_REDUCES)
            .setValue(
                stage.tasks
                    + standing.failures.stream()
                        .filter(failure -> failure.stage.equals(stage.name))
                        .count());
      }
    }
    return counters;
  }

  /** Returns events only for failed attempts, which are the only ones that the client prints. */
  @Override
  public TaskCompletionEvent[] getTaskCompletionEvents(JobID id, int from, int most)
      throws IOException, InterruptedException {
    List<Standing.Failure> failures = require(id).taskFailures();
    return IntStream.range(from, failures.size())
        .limit(most)
        .mapToObj(
            number -> {
              Standing.Failure failure = failures.get(number);
              return new TaskCompletionEvent(
                  number,
                  failure.id(id),
                  failure.index,
                  failure.stage.equals(Plans.MAP),
                  TaskCompletionEvent.Status.FAILED,
                  "");
            })
        .toArray(TaskCompletionEvent[]::new);
  }

  @Override
  public String[] getTaskDiagnostics(TaskAttemptID attempt)
      throws IOException, InterruptedException {
    return require(attempt.getJobID()).taskFailures().stream()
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
