package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.project.ProjectLimits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobValuesTest extends ProjectFixture {
  private static final String CALLBACK = "job.notification.failure.";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Xms=1G",
        "Xmx=2048m ",
        "Xmx=2097152K",
        "Xmx=${memory}",
        "retries=3 ",
        "retry.backoff=${memory}",
        "timeout=90s",
        "headway.memory=4g",
        "headway.labels=gpu, ssd",
        "headway.idempotent=TRUE",
        "failure.emails=a@example.com, B@example.com,"
      })
  void soundValuesPassInSilence(String line) throws IOException {
    assertThat(project.job("a", line).read("memory").report().findings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "Xms=1025M, limit of 1G",
    "Xmx=3g, limit of 2G",
    "Xmx=2147483649, limit of 2G",
    "Xmx=lots, not a size"
  })
  void memoryPastTheLimitIsAnError(String line, String message) throws IOException {
    project.job("a", line).read().hasOneError("a.job:2", message);
  }

  @Test
  void anInheritedFaultIsReportedOnceWhereItIsWritten() throws IOException {
    project
        .file("all.properties", "Xmx=8G")
        .job("a")
        .job("b")
        .read()
        .hasOneError("all.properties:1", "'Xmx'");
  }

  @Test
  void anOverriddenFaultIsNoFault() throws IOException {
    assertThat(project.file("all.properties", "Xmx=8G").job("a", "Xmx=1G").read().errors())
        .isEmpty();
  }

  @Test
  void aFlowsConfigIsHeldToTheSameLimits() throws IOException {
    project
        .flow("config: {Xms: 2G}\nnodes: [{name: a, type: noop}]")
        .read()
        .hasOneError("main.flow:1", "'Xms'");
  }

  @ParameterizedTest
  @CsvSource({
    "retries=three, whole number",
    "retry.backoff=30s, milliseconds",
    "timeout=90, a number and a unit",
    "headway.memory=lots, such as 4g",
    "headway.pool=${azkaban.flow.flowid}, before substitution",
    "headway.spread=yes, true or false",
    "headway.idempotent=1, true or false",
    "headway.label=gpu, headway.labels",
    "success.emails=a@example.com;b@example.com, commas",
    "notify.emails=ops, 'ops'"
  })
  void aValueThatWouldBeIgnoredGetsAWarning(String line, String message) throws IOException {
    project.job("a", line).read().hasOneWarning("a.job:2", message);
  }

  @Test
  void aFlowsKeyGetsAWarningOnAnyJobButTheOneThatNamesTheFlow() throws IOException {
    project
        .job("a", "headway.queue=reports")
        .job("b", "headway.queue=reports", "dependencies=a")
        .read()
        .hasOneWarning("a.job:2", "the job that names the flow");
  }

  @ParameterizedTest
  @ValueSource(strings = {"headway.queue: reports", "headway.spread: true", "headway.host: big"})
  void aFlowsKeyGetsAWarningOnANodeOfAFlowFile(String line) throws IOException {
    project
        .flow("config: {%s}\nnodes: [{name: main, type: noop, config: {%1$s}}]".formatted(line))
        .read()
        .hasOneWarning("main.flow:2", "top-level config");
  }

  @Test
  void callbacksMayGetOrPost() throws IOException {
    project.job(
        "a",
        CALLBACK + "1.url=http://localhost/?job=?{job}",
        CALLBACK + "2.url=http://localhost/",
        CALLBACK + "2.method=POST",
        CALLBACK + "2.body=" + "x".repeat(4096));

    assertThat(project.read().report().findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"started", "success", "failure", "completed"})
  void callbacksAreNumberedFromOne(String event) throws IOException {
    project
        .job("a", "job.notification." + event + ".0.url=http://localhost/")
        .read()
        .hasOneError("a.job:2", "from 1");
  }

  @ParameterizedTest
  @CsvSource({"PUT, GET or POST", "POST, needs a body"})
  void aCallbackThatCannotBeSentIsAnError(String method, String message) throws IOException {
    project
        .job("a", CALLBACK + "1.url=http://localhost/", CALLBACK + "1.method=" + method)
        .read()
        .hasOneError("a.job:3", message);
  }

  @Test
  void aCallbacksBodyIsBounded() throws IOException {
    project
        .job(
            "a",
            CALLBACK + "1.url=http://localhost/",
            CALLBACK + "1.method=POST",
            CALLBACK + "1.body=" + "x".repeat(4097))
        .read()
        .hasOneError("a.job:4", "4,096");
  }

  @Test
  void aCallbackAfterAGapIsIgnoredWithAWarning() throws IOException {
    project
        .job("a", CALLBACK + "2.url=http://localhost/", CALLBACK + "2.method=PUT")
        .read()
        .hasOneWarning("a.job:2", "no gap");
  }

  @Test
  void aFourthCallbackIsIgnoredWithAWarning() throws IOException {
    project
        .job(
            "a",
            IntStream.rangeClosed(1, 4)
                .mapToObj(number -> CALLBACK + number + ".url=http://localhost/")
                .toArray(String[]::new))
        .read()
        .hasOneWarning("a.job:5", "1 to 3");
  }

  @Test
  void aSiteCanRaiseTheLimitOfAHeap() throws IOException {
    Path archive = project.job("a", "Xmx=8G").zip();
    assertThat(
            new ArchiveProjectReader()
                .read(archive, List.of(), Set.of(), new ProjectLimits(1, 8L << 30, 3, 10))
                .findings())
        .isEmpty();
    new Reading(
            new ArchiveProjectReader()
                .read(archive, List.of(), Set.of(), new ProjectLimits(1, 1536L << 20, 3, 10)))
        .hasOneError("a.job:2", "limit of 1536M");
  }
}
