package dev.headway.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.project.ProjectLimits;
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
        "retry.backoff=5m",
        "retry.backoff=30000",
        "retries=$(1 + 2)",
        "job.succeed.on.failure=no",
        "success.emails=a@example.com;b@example.com c@example.com",
        "success.emails=Data Team <data@example.com>",
        "timeout=90s",
        "headway.memory=4g",
        "headway.labels=gpu, ssd",
        "headway.idempotent=TRUE",
        "failure.emails=a@example.com, B@example.com,"
      })
  void validValuesGiveNoFinding(String line) throws IOException {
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
    "retries=-1, whole number",
    "retry.backoff=5 minutes, 5m",
    "job.succeed.on.failure=yes, true or false",
    "headway.needs.previous=on, true or false",
    "headway.foreach.parallelism=all, whole number",
    "headway.notify.webhook=hooks.example.com/x, https://",
    "headway.host=${azkaban.flow.flowid}, before substitution",
    "failure.emails=${azkaban.flow.submituser}@example.com, before substitution",
    "job.notification.failure.1.url=example.com/x, https://",
    "retries=$(1 + 0.5), '1.5'",
    "timeout=90, a number and a unit",
    "headway.memory=lots, such as 4g",
    "headway.pool=${azkaban.flow.flowid}, before substitution",
    "headway.spread=yes, true or false",
    "headway.idempotent=1, true or false",
    "headway.label=gpu, headway.labels",
    "success.emails=a@example.com/b@example.com, commas",
    "notify.emails=ops, 'ops'"
  })
  void aValueThatWouldBeIgnoredIsAnError(String line, String message) throws IOException {
    project.job("a", line).read().hasOneError("a.job:2", message);
  }

  @Test
  void aFlowsKeyIsAnErrorOnAnyJobButTheOneThatNamesTheFlow() throws IOException {
    project
        .job("a", "headway.queue=reports")
        .job("b", "dependencies=a")
        .read()
        .hasOneError("a.job:2", "the job that names the flow");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "headway.queue: reports",
        "headway.spread: true",
        "headway.host: big",
        "headway.needs.previous: true",
        "headway.notify.webhook: 'https://example.com/'"
      })
  void aFlowsKeyIsAnErrorOnANodeOfAFlowFile(String line) throws IOException {
    project
        .flow("config: {}\nnodes: [{name: main, type: noop, config: {%s}}]".formatted(line))
        .read()
        .hasOneError("main.flow:2", "top-level config");
  }

  @Test
  void aJobMayRepeatWhatItsFlowSays() throws IOException {
    assertThat(
            project
                .job("a", "headway.queue=reports", "failure.emails=a@example.com")
                .job("b", "headway.queue=reports", "failure.emails=a@example.com", "dependencies=a")
                .readClean()
                .flows())
        .containsExactly("b");
  }

  @Test
  void addressesThatOnlyAnInnerJobHasGetAWarning() throws IOException {
    project
        .job("a", "failure.emails=a@example.com")
        .job("b", "dependencies=a")
        .read()
        .hasOneWarning("a.job:2", "the job that names the flow");
  }

  @Test
  void aValueIsJudgedAfterTheProjectsOwnKeysAreSubstituted() throws IOException {
    project
        .file("all.properties", "limit=90")
        .job("a", "timeout=${limit}")
        .read()
        .hasOneError("a.job:2", "'timeout' is '90'");
  }

  @Test
  void theProjectsOwnFlowParametersAreJudgedToo() throws IOException {
    project
        .flow("config: {param.override.retries: many}\nnodes: [{name: a, type: noop}]")
        .read()
        .hasOneError("main.flow:1", "'retries' is 'many'");
  }

  @Test
  void aJobCannotHaveBothKindsOfItems() throws IOException {
    project
        .job("a", "headway.foreach=a,b", "headway.foreach.glob=*.csv")
        .read()
        .hasOneError("a.job:3", "Keep one");
  }

  @Test
  void aTimeoutThatAValueUsesMayBeTheProjectsOwn() throws IOException {
    project
        .job("a", "timeout=2", "args=-t ${timeout}")
        .read()
        .hasOneWarning("a.job:2", "no time limit");
  }

  @Test
  void aTimeoutThatAScriptCanReadMayBeTheProjectsOwn() throws IOException {
    project
        .job("a", "timeout=2")
        .file("load.py", "open(os.environ['JOB_PROP_FILE'])")
        .read()
        .hasOneWarning("a.job:2", "no time limit");
  }

  @Test
  void aTimeoutInAFileThatAProgramReadsMayBeTheProjectsOwn() throws IOException {
    project
        .file("db.properties", "timeout=30")
        .file("a.job", "type=command\ncommand=load --config db.properties")
        .read()
        .hasOneWarning("db.properties:1", "no time limit");
  }

  @Test
  void aTimeoutThatAJavaJobInheritsMayBeTheProjectsOwn() throws IOException {
    project.file("all.properties", "timeout=30").job("a").file("b.job", "type=java");

    assertThat(project.read().errors()).isEmpty();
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
  void aCallbackAfterAGapIsAnError() throws IOException {
    project
        .job("a", CALLBACK + "2.url=http://localhost/", CALLBACK + "2.method=PUT")
        .read()
        .hasOneError("a.job:2", "no gap");
  }

  @Test
  void aFourthCallbackIsAnError() throws IOException {
    project
        .job(
            "a",
            IntStream.rangeClosed(1, 4)
                .mapToObj(number -> CALLBACK + number + ".url=http://localhost/")
                .toArray(String[]::new))
        .read()
        .hasOneError("a.job:5", "1 to 3");
  }

  @Test
  void aSiteCanRaiseTheLimitOfAHeap() throws IOException {
    Path archive = project.job("a", "Xmx=8G").zip();
    assertThat(
            new ArchiveProjectReader()
                .read(archive, List.of(), Set.of(), new ProjectLimits(1, 8L << 30, 3, 10))
                .findings())
        .isEmpty();
    new ReadResult(
            new ArchiveProjectReader()
                .read(archive, List.of(), Set.of(), new ProjectLimits(1, 1536L << 20, 3, 10)))
        .hasOneError("a.job:2", "limit of 1536M");
  }
}
