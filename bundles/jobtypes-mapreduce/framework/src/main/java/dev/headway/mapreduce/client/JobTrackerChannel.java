package dev.headway.mapreduce.client;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;

/** The connection through which Hadoop's client submits jobs to the JobTracker and follows them. */
interface JobTrackerChannel {
  /**
   * Returns whether the driver runs as a Headway job, and so decides itself what the plan's outcome
   * means for that job.
   */
  boolean isWatched();

  /** Submits a job, and returns its permanent id. */
  JobID submit(Path parcel, JobConf job, boolean needsThisMachine)
      throws IOException, InterruptedException;

  Optional<MapReduceJobState> findState(JobID id) throws IOException, InterruptedException;

  void kill(JobID id) throws IOException, InterruptedException;

  List<JobID> list() throws IOException, InterruptedException;

  /** Returns the job's tasks, in the JSON form of Headway's API. */
  List<JsonObject> tasks(JobID id) throws IOException, InterruptedException;
}
