package dev.headway.mapreduce.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitRollbackTest {
  @TempDir Path output;

  private Path write(String name) throws IOException {
    Files.createDirectories(output.resolve(name).getParent());
    return Files.writeString(output.resolve(name), name);
  }

  @Test
  void aFailedCommitLosesWhatItAddedAndNothingElse() throws IOException {
    JobConf job = new JobConf(false);
    job.setBoolean("fs.file.impl.disable.cache", true);
    Path earlier = write("day=1/part-0");
    write("_temporary/0/task_plan_0001_m_000000/day=1/part-1");
    write("_temporary/0/task_plan_0001_m_000000/day=2/part-1");
    write("_temporary/0/task_plan_0002_m_000000/of-another-job");
    CommitRollback additions =
        new CommitRollback(
            new JobContextImpl(job, new JobID("plan", 1)),
            new org.apache.hadoop.fs.Path(output.toUri()));
    List<Path> added = List.of(write("day=1/part-1"), write("day=2/part-1"), write("_SUCCESS"));
    Path ofAnotherJob = write("of-another-job");

    additions.rollBack();

    assertThat(added).noneMatch(Files::exists);
    assertThat(output.resolve("day=2")).doesNotExist();
    assertThat(List.of(earlier, ofAnotherJob)).allMatch(Files::exists);
  }
}
