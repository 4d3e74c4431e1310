package dev.headway.mapreduce.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MailboxChannelTest {
  @TempDir Path mailbox;

  private JobID submit(MailboxChannel channel, String content) throws Exception {
    return channel.submit(
        Files.writeString(mailbox.resolve("source"), content), new JobConf(false), false);
  }

  @Test
  void twoClientsOfOneJobGetDifferentNumbers() throws Exception {
    JobID first = submit(new MailboxChannel(mailbox), "first");
    JobID second = submit(new MailboxChannel(mailbox), "second");

    assertThat(new MailboxChannel(mailbox).list()).containsExactly(first, second);
    assertThat(mailbox.resolve("plan-1.zip")).hasContent("first");
    assertThat(mailbox.resolve("plan-2.zip")).hasContent("second");
  }

  @Test
  void aJobHasTheStateThatTheWorkerLastWrote() throws Exception {
    MailboxChannel channel = new MailboxChannel(mailbox);
    Path fromWorker = Files.createFile(mailbox.resolve("briefings"));
    JobID id = submit(channel, "job");
    assertThat(channel.findState(id).orElseThrow().state()).isEqualTo(JobStatus.State.PREP);
    assertThat(channel.findState(new JobID("plan", 2))).isEmpty();

    Files.writeString(
        fromWorker,
        "{plans: [{number: 1, status: RUNNING}]}\n{plans: [{number: 1, status: FAILED, reason: Broken, stages: [{name: map, percent: 50}]}]}\n");
    JobStatus status = channel.findState(id).orElseThrow().toStatus(id);

    assertThat(status.getState()).isEqualTo(JobStatus.State.FAILED);
    assertThat(status.getFailureInfo()).isEqualTo("Broken");
    assertThat(status.getMapProgress()).isEqualTo(0.5f);
  }
}
