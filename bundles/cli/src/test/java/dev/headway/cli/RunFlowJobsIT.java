package dev.headway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;

class RunFlowJobsIT extends JobTypeFixture {
  private static final String PUBLISH =
      "echo \"{\\\"said\\\": \\\"$WORD on $DAY\\\"}\" > \"$JOB_OUTPUT_PROP_FILE\"";

  private static ProjectFiles callee(ProjectFiles files) {
    return files.job("callee", PUBLISH, "env.WORD=${word}", "env.DAY=${headway.logical.date}");
  }

  private String calledRun(String run) throws Exception {
    return "/runs/"
        + Await.await()
            .until(() -> admin.job(run, "a"), job -> job.json().has("calledRun"))
            .text("calledRun");
  }

  @Test
  void aCallPassesParametersAndTheLogicalTimeAndTakesOutputs() throws Exception {
    String other = admin.newProject(callee(new ProjectFiles()));
    String project =
        admin.newProject(
            job("run-flow", "project=" + other, "flow=callee", "param.word=hello")
                .job("b", "echo \"got $SAID\"", "dependencies=a", "env.SAID=${said}"));
    String run =
        admin.ends(
            admin.submit(
                project,
                "b",
                "{'logicalTime': '%s'}"
                    .formatted(
                        LocalDate.of(2020, 5, 6).atStartOfDay(ZoneId.systemDefault()).toInstant())),
            "SUCCEEDED");
    String called = calledRun(run);

    assertThat(admin.log(run, "b")).contains("got hello on 2020-05-06");
    assertThat(admin.get("/runs?project=" + other).each("id")).containsExactly(idOf(called));
    assertThat(admin.get(called).json().get("calledBy").toString())
        .contains("\"run\":" + idOf(run));
    assertThat(cli().says(0, "status", idOf(called))).contains("run " + idOf(run));
  }

  @Test
  void aParameterIsNotSubstitutedAgainInTheCalledRun() throws Exception {
    String text = "${azkaban.flow.execid} $(1 + 1) ${undefined}";
    String project =
        admin.newProject(
            job(
                    "run-flow",
                    "flow=callee",
                    "param.word=${secret.key} ${found}",
                    "dependencies=query")
                .file("query.job", "type=sql\nsql.file=q.sql")
                .file("q.sql", "SELECT '" + text.replace("$", "$' || '") + "' AS found")
                .job(
                    "callee",
                    "echo \"$WORD\" > '" + folder.resolve("word") + "'",
                    "env.WORD=${word}"));
    admin.put("/projects/" + project + "/secrets/key", "{'value': 'pa${ss}word'}");
    String called = calledRun(admin.ends(admin.submit(project, "a", "{}"), "SUCCEEDED"));

    assertThat(folder.resolve("word")).hasContent("pa${ss}word " + text);
    assertThat(admin.get(called).body()).doesNotContain("headway.output");
  }

  @Test
  void aKillReachesTheProcessOfTheCalledRun() throws Exception {
    Path pid = folder.resolve("pid");
    String run =
        start(job("run-flow", "flow=slow").job("slow", "echo $$ > '" + pid + "'; sleep 600"), "a");
    Await.awaitLines(pid, 1);
    admin.post(run + "/kill", "");

    admin.ends(run, "KILLED");
    assertThat(admin.get(calledRun(run)).text("status")).isEqualTo("KILLED");
  }

  @Test
  void aCallNeedsExecuteOnTheOtherProjectForTheRunsUserAndTheUploader() throws Exception {
    String other = admin.newProject(callee(new ProjectFiles()));
    ProjectFiles files = job("run-flow", "project=" + other, "flow=callee", "param.word=a");
    String project = admin.newProject(files);
    Rest ann = admin.newUser("ann");
    admin.put("/projects/" + project + "/users/ann", "{'rights': ['ADMIN']}");
    assertThat(failure(ann.submit(project, "a", "{}"))).contains("ann", "lacks the right EXECUTE");

    ann.send("POST", "/projects/" + project + "/versions", files.zip());
    assertThat(failure(admin.submit(project, "a", "{}")))
        .contains("ann", "lacks the right EXECUTE");
    assertThat(admin.get("/runs?project=" + other).each("id")).isEmpty();

    admin.put("/projects/" + other + "/users/ann", "{'rights': ['EXECUTE']}");
    assertThat(
            admin
                .get(calledRun(admin.ends(ann.submit(project, "a", "{}"), "SUCCEEDED")))
                .text("submitUser"))
        .isEqualTo("ann");
  }

  @Test
  void aCircleIsRefusedAtUploadOrBeforeItCloses() throws Exception {
    assertThat(refusal(job("run-flow", "flow=b").file("b.job", "type=run-flow\nflow=a")))
        .contains("circle");

    String first = admin.newProject(job("noop"));
    String second = admin.newProject(job("run-flow", "project=" + first, "flow=a"));
    admin.send(
        "POST",
        "/projects/" + first + "/versions",
        job("run-flow", "project=" + second, "flow=a").zip());
    String run = admin.ends(admin.submit(first, "a", "{}"), "FAILED");
    assertThat(failure(calledRun(run))).contains("The calls would go in a circle: a -> a -> a.");
  }

  @Test
  void aFlowThatCannotRunFailsTheJobWithTheCause() throws Exception {
    String other = admin.newProject(callee(new ProjectFiles()));
    admin.put(
        "/projects/" + other + "/flows/callee/lock", "{'message': 'Closed for stocktaking.'}");

    assertThat(refusal(job("run-flow", "flow=nothing")))
        .contains("which this project does not have");
    assertThat(failure(start(job("run-flow", "project=nowhere", "flow=a"), "a")))
        .contains("There is no project named 'nowhere'.");
    assertThat(failure(start(job("run-flow", "project=" + other, "flow=calee"), "a")))
        .contains("calee");
    assertThat(failure(start(job("run-flow", "project=" + other, "flow=callee"), "a")))
        .contains("Closed for stocktaking.");
  }

  @Test
  void aSecretParameterStaysMaskedInTheCalledRun() throws Exception {
    Path copy = folder.resolve("copy");
    String other =
        admin.newProject(
            new ProjectFiles()
                .job("callee", "echo \"$WORD\" | tee '" + copy + "'", "env.WORD=${word}"));
    String project =
        admin.newProject(
            job("run-flow", "project=" + other, "flow=callee", "param.word=is ${secret.key}"));
    admin.put("/projects/" + project + "/secrets/key", "{'value': 'very-secret'}");
    String called = calledRun(admin.ends(admin.submit(project, "a", "{}"), "SUCCEEDED"));

    assertThat(copy).hasContent("is very-secret");
    assertThat(
            admin.get(called).body()
                + admin.get(called + "/log").body()
                + admin.log(called, "callee")
                + admin.get(called + "/jobs/callee/properties").body())
        .doesNotContain("very-secret");
  }

  @Test
  void aLocalRunShowsTheJobsOfTheFlowThatItCalls() throws Exception {
    Path project =
        job("run-flow", "flow=inner")
            .job("inner", "echo from inside")
            .writeTo(folder.resolve("local"));

    assertThat(new InProcessCli(folder).says(0, "run", project, "a"))
        .contains("inner/inner", "from inside");
  }
}
