package dev.headway.mapreduce.task;

import dev.headway.mapreduce.ParcelManifest;
import java.io.IOException;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.HeadwayTasks;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobID;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.ReduceTask;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.counters.Limits;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitIndex;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.jspecify.annotations.Nullable;

/** Runs task attempts in this JVM, one at a time. */
final class TaskRunner {
  private @Nullable JobFiles job;
  private int jobCount;

  int jobCount() {
    return jobCount;
  }

  /**
   * Runs the attempt that a request file describes, and returns whether it succeeded. A failure is
   * printed in the form of an uncaught exception, which the worker recognises as the cause.
   */
  @SuppressWarnings("CatchAndPrintStackTrace")
  boolean run(Path file) {
    try {
      TaskRequest request = new TaskRequest(file);
      run(request, filesOf(request));
      return true;
    } catch (Throwable failure) {
      System.err.print("Exception in thread \"main\" ");
      failure.printStackTrace();
      return false;
    }
  }

  private JobFiles filesOf(TaskRequest request) throws IOException {
    if (job != null && job.parcel.equals(request.path("parcel"))) {
      return job;
    }
    if (job != null) {
      job.close();
    }
    jobCount++;
    job = new JobFiles(request);
    return job;
  }

  private static void run(TaskRequest request, JobFiles job)
      throws IOException, InterruptedException {
    JobConf settings = job.settingsFor(request);
    String stage = request.text("stage");
    job.link(request);
    Thread.currentThread().setContextClassLoader(settings.getClassLoader());
    LogManager.getRootLogger()
        .setLevel(Level.toLevel(settings.get("mapreduce." + stage + ".log.level"), Level.INFO));
    Limits.init(settings);
    // The statistics are static, and Hadoop's counters are read from them, so they must not include
    // earlier tasks.
    FileSystem.clearStatistics();
    UserGroupInformation.setConfiguration(settings);
    // Hadoop caches file systems by user object. A new user object gives this task new file
    // systems, without another task's settings or tokens.
    UserGroupInformation user = UserGroupInformation.createRemoteUser(settings.getUser());
    user.addCredentials(settings.getCredentials());
    try {
      user.doAs(
          (PrivilegedExceptionAction<Boolean>)
              () -> {
                runStage(stage, request, job, settings);
                return true;
              });
    } finally {
      FileSystem.closeAllForUGI(user);
    }
  }

  private static void runStage(String stage, TaskRequest request, JobFiles job, JobConf settings)
      throws IOException, InterruptedException, ClassNotFoundException {
    JobID id = JobID.forName(job.manifest.jobId);
    FileSystem defaultFileSystem = FileSystem.get(settings);
    // The local file system keeps the JVM's working directory, because relative paths must resolve
    // to the links of the distributed cache.
    if (!defaultFileSystem.getUri().getScheme().equals("file")) {
      defaultFileSystem.setWorkingDirectory(settings.getWorkingDirectory());
    }
    if (!stage.equals("map") && !stage.equals("reduce")) {
      new CommitterTasks(settings, id, job.manifest).run(stage);
      return;
    }
    TaskAttemptID attempt =
        new TaskAttemptID(
            new TaskID(
                id, stage.equals("map") ? TaskType.MAP : TaskType.REDUCE, request.number("index")),
            request.number("attempt"));
    String file = job.parcel.resolve(ParcelManifest.CONFIGURATION).toString();
    HeadwayTasks.run(
        stage.equals("map")
            ? new MapTask(
                file,
                attempt,
                request.number("index"),
                new TaskSplitIndex(
                    "file:" + job.parcel.resolve(ParcelManifest.SPLITS),
                    Long.parseLong(request.text("split"))),
                1)
            : new ReduceTask(file, attempt, request.number("index"), job.manifest.maps, 1),
        settings,
        new TaskMailbox(request, job.manifest.maps));
  }
}
