package dev.headway.mapreduce.client;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;

/** A way to the JobTracker. */
interface Channel {
  /** Whether the job's own process goes on to judge how it ended. */
  boolean isWatched();

  /** Returns the id by which the job is known from now on. */
  JobID submit(Path parcel, JobConf job, boolean needsThisMachine)
      throws IOException, InterruptedException;

  Optional<Standing> look(JobID id) throws IOException, InterruptedException;

  void kill(JobID id) throws IOException, InterruptedException;

  List<JobID> list() throws IOException, InterruptedException;

  /** As the API gives them. */
  List<JsonObject> tasks(JobID id) throws IOException, InterruptedException;
}
