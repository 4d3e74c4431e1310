package dev.headway.mapreduce.task;

import dev.headway.mapreduce.ParcelManifest;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobContextImpl;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Runs the tasks that call the output committer for the job as a whole: set-up, commit and
 * clean-up.
 */
final class CommitterTasks {
  private static final Pattern NAMES_CLASS =
      Pattern.compile(
          "mapreduce\\.job\\.(map|combine|combiner\\.[\\w.]+|reduce|partitioner|inputformat|outputformat|output\\.[\\w.]+)\\.class|mapreduce\\.map\\.output\\.(key|value)\\.class|mapred\\.(mapper|combiner|reducer|partitioner|input\\.format|output\\.format)\\.class");

  private final JobConf settings;
  private final JobID id;
  private final ParcelManifest manifest;

  CommitterTasks(JobConf settings, JobID id, ParcelManifest manifest) {
    this.manifest = manifest;
    this.settings = settings;
    this.id = id;
  }

  void run(String stage) throws IOException, InterruptedException, ClassNotFoundException {
    if (stage.equals("set-up")) {
      checkClasses();
      checkOutput();
    }
    if (!settings.getBoolean(MRJobConfig.SETUP_CLEANUP_NEEDED, true)) {
      return;
    }
    JobContextImpl job = new JobContextImpl(settings, id);
    if (stage.equals("set-up")) {
      committer().setupJob(job);
    } else if (stage.equals("commit")) {
      commit(job);
    } else {
      committer().abortJob(job, JobStatus.State.FAILED);
      removeEmptyOutput();
    }
  }

  private void commit(JobContextImpl job)
      throws IOException, InterruptedException, ClassNotFoundException {
    Path output = FileOutputFormat.getOutputPath(settings);
    if (output == null) {
      committer().commitJob(job);
      return;
    }
    CommitRollback rollback = new CommitRollback(job, output);
    try {
      committer().commitJob(job);
    } catch (IOException | RuntimeException failure) {
      try {
        rollback.rollBack();
      } catch (IOException alsoFailed) {
        failure.addSuppressed(alsoFailed);
      }
      throw failure;
    }
  }

  /**
   * Checks again that nothing has been written to the output folder. The job may have waited a long
   * time since the client checked, or may be a rerun that has no client.
   */
  private void checkOutput() throws IOException {
    if (ParcelManifest.outputNamesOf(settings).stream()
        .anyMatch(
            name ->
                !name.equals(FileOutputCommitter.PENDING_DIR_NAME)
                    && !manifest.outputNames.contains(name))) {
      throw new IOException(
          "Output directory "
              + FileOutputFormat.getOutputPath(settings)
              + " already exists, and has been written to since the job was submitted.");
    }
  }

  /**
   * Checks that the job's classes are on the tasks' class path, which may differ from the client's.
   */
  private void checkClasses() throws IOException {
    Map<String, String> named = settings.getValByRegex("^(" + NAMES_CLASS + ")$");
    for (String key :
        Arrays.asList(
            MRJobConfig.MAP_OUTPUT_COMPRESS, "mapreduce.output.fileoutputformat.compress")) {
      if (settings.getBoolean(key, false) && settings.get(key + ".codec") != null) {
        named.put(key + ".codec", settings.get(key + ".codec"));
      }
    }
    for (Map.Entry<String, String> setting : named.entrySet()) {
      if (settings.getClassByNameOrNull(setting.getValue().trim()) == null) {
        throw new IOException(
            "The class "
                + setting.getValue()
                + ", which "
                + setting.getKey()
                + " names, is in none of the job's jars.");
      }
    }
  }

  private OutputCommitter committer()
      throws IOException, InterruptedException, ClassNotFoundException {
    if (!(settings.getNumReduceTasks() > 0
        ? settings.getUseNewReducer()
        : settings.getUseNewMapper())) {
      return settings.getOutputCommitter();
    }
    TaskAttemptContextImpl task =
        new TaskAttemptContextImpl(settings, new TaskAttemptID(new TaskID(id, TaskType.MAP, 0), 0));
    return ReflectionUtils.newInstance(task.getOutputFormatClass(), settings)
        .getOutputCommitter(task);
  }

  /**
   * Deletes the output folder if it is empty. Hadoop leaves it behind, and the job's next attempt
   * would then fail because the folder exists.
   */
  private void removeEmptyOutput() throws IOException {
    Path output = FileOutputFormat.getOutputPath(settings);
    if (output != null) {
      FileSystem system = output.getFileSystem(settings);
      if (system.exists(output) && system.listStatus(output).length == 0) {
        system.delete(output, false);
      }
    }
  }
}
