package dev.headway.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.AttemptDetails;
import dev.headway.internal.worker.AttemptId;
import dev.headway.internal.worker.AttemptReport;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.LogChunk;
import dev.headway.internal.worker.LogPosition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WireProtocolTest {
  private static final AttemptId ID =
      new AttemptId(new TaskId(new RunKey(1, 1_800_000_000_000L), 3, 4), 5);
  private static final LogPosition END = new LogPosition(6, 7);

  private static AttemptReport report(
      AttemptReport.Phase phase, LogChunk log, String version, Integer percent) {
    return new AttemptReport(
        ID, phase, log, null, new AttemptDetails(version, percent, null, Map.of(), List.of()));
  }

  @Test
  void aReportWithNoUpdatesIsCompactAndEveryReportIsReadBackTheSame() {
    LogChunk none = LogChunk.emptyAt(END);
    AttemptReport quiet = report(AttemptReport.Phase.RUNNING, none, "1.0", null);

    assertThat(WireProtocol.GSON.toJson(quiet)).isEqualTo("[1,1800000000000,3,4,5,6,7,\"1.0\"]");
    assertThat(
            List.of(
                quiet,
                report(AttemptReport.Phase.RUNNING, none, "2.0", null),
                report(AttemptReport.Phase.RUNNING, none, null, null),
                report(AttemptReport.Phase.RUNNING, none, "1.0", 50),
                report(AttemptReport.Phase.KILLING, none, "1.0", null),
                report(
                    AttemptReport.Phase.RUNNING,
                    new LogChunk(LogPosition.START, END, "é\n"),
                    "1.0",
                    null)))
        .allSatisfy(
            report ->
                assertThat(
                        WireProtocol.GSON.fromJson(
                            WireProtocol.GSON.toJson(report), AttemptReport.class))
                    .isEqualTo(report));
  }

  @Test
  void aReplyIsReadBackTheSameAndNamesTheActionsOfALaterRelease() {
    HeartbeatReply reply =
        new HeartbeatReply(
            1,
            2,
            List.of(
                new Action.Kill(ID, "why", true),
                new Action.CleanUp(ID.run(), Duration.ofDays(1), true),
                new Action.Decommissioned()));

    assertThat(WireProtocol.readReply(WireProtocol.write(reply))).isEqualTo(reply);
    assertThat(
            WireProtocol.readReply(WireProtocol.write(reply).replace("Retire", "Dance")).actions())
        .containsExactly(
            reply.actions().get(0), reply.actions().get(1), new Action.Unknown("Dance"));
  }
}
