package dev.headway.mapreduce.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import org.apache.hadoop.mapred.TIPStatus;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskType;
import org.junit.jupiter.api.Test;

class TaskReportsTest {
  private static TaskReport reportOf(String task) {
    return TaskReports.of(
        new TaskID("plan", 1, TaskType.MAP, 3), JsonParser.parseString(task).getAsJsonObject());
  }

  @Test
  void aTaskShowsItsSuccessfulAttemptAndNotALaterSpeculativeOne() {
    TaskReport report =
        reportOf(
"""
{status: SUCCEEDED, attempts: [
  {attempt: 0, status: SUCCEEDED, details: {percent: 100, counters: {io: {rows: 7}}}},
  {attempt: 1, status: KILLED, reason: Slower, details: {percent: 20, counters: {io: {rows: 1}}}}]}
""");

    assertThat(report.getCurrentStatus()).isEqualTo(TIPStatus.COMPLETE);
    assertThat(report.getSuccessfulTaskAttemptId()).hasToString("attempt_plan_0001_m_000003_0");
    assertThat(report.getTaskCounters().findCounter("io", "rows").getValue()).isEqualTo(7);
    assertThat(report.getDiagnostics()).containsExactly("Slower");
  }

  @Test
  void aTaskWithNoAttemptIsPending() {
    TaskReport report = reportOf("{status: QUEUED, attempts: []}");

    assertThat(report.getCurrentStatus()).isEqualTo(TIPStatus.PENDING);
    assertThat(report.getProgress()).isZero();
  }
}
