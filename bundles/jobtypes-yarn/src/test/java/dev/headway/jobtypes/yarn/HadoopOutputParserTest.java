package dev.headway.jobtypes.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.secret.Masks;
import dev.headway.internal.worker.AttemptDetails;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HadoopOutputParserTest {
  private final HadoopOutputParser parser = new HadoopOutputParser();

  private AttemptDetails read(String output) {
    output.lines().forEach(parser::read);
    return parser.details(Masks.NONE);
  }

  @Test
  void onlyWhatWasSubmittedAndHasNotEndedIsLive() {
    AttemptDetails details =
        read(
            """
        INFO impl.YarnClientImpl: Submitted application application_17_0001
        INFO mapreduce.Job: Job job_17_0001 completed successfully
        Starting Job = job_17_0002, Tracking URL = http://rm:8088/proxy/application_17_0002/
        INFO Client: Submitting application application_17_0003 to ResourceManager
        INFO Client: Application report for application_17_0003 (state: RUNNING)
        application_17_0009 is somebody else's
        INFO Job: Running job: job_local12_0001
        """);

    assertThat(parser.live()).containsExactly("application_17_0002", "application_17_0003");
    assertThat(details.applications())
        .containsExactly("application_17_0001", "application_17_0002", "application_17_0003");
    assertThat(details.link()).isEqualTo("http://rm:8088/proxy/application_17_0002/");
  }

  @Test
  void progressIsTheMeanOfMapsAndReduces() {
    assertThat(read("INFO mapreduce.Job:  map 100% reduce 30%").percent()).isEqualTo(65);
    assertThat(read("2026-01-01 Stage-1 map = 50%,  reduce = 0%").percent()).isEqualTo(25);
  }

  @Test
  void theCountersOfSeveralJobsAddUp() {
    String job =
        "INFO Job: Counters: 2\n\tFile Input Format Counters \n\t\tBytes Read=40\n\tMine\n\t\ta=b=-1\ndone\n\t\tLater=9\n";

    assertThat(read(job + job).counters())
        .isEqualTo(
            Map.of(
                "File Input Format Counters",
                Map.of("Bytes Read", 80L),
                "Mine",
                Map.of("a=b", -2L)));
  }

  @Test
  void aFloodOfApplicationsDisplacesThoseThatHaveEnded() {
    read("Submitted application application_1_0");
    for (int number = 1; number <= 1500; number++) {
      parser.read("Submitted application application_1_" + number);
      parser.read("Ended Job = job_1_" + number);
    }

    assertThat(read("").applications()).hasSize(1000);
    assertThat(parser.live()).containsExactly("application_1_0");
  }
}
