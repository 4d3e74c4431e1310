package dev.headway.mapreduce.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MapReducePlanBuilderTest {
  private final JobConf job = new JobConf(false);

  @BeforeEach
  void configure() {
    // The cache asks Hadoop for the current user, which needs more of Hadoop than these tests have.
    job.setBoolean("fs.file.impl.disable.cache", true);
    job.set("mapreduce.input.fileinputformat.inputdir", "file:///data/in");
    job.set("mapreduce.output.fileoutputformat.outputdir", "file:///data/out");
  }

  private JsonObject plan() throws IOException {
    return new MapReducePlanBuilder(job)
        .build(
            new TaskSplitMetaInfo[] {
              new TaskSplitMetaInfo(new String[] {"localhost", "node1"}, 7, 100)
            },
            true);
  }

  private List<JsonObject> stages() throws IOException {
    List<JsonObject> stages = new ArrayList<>();
    plan().getAsJsonArray("stages").forEach(stage -> stages.add(stage.getAsJsonObject()));
    return stages;
  }

  private static JsonObject firstTask(JsonObject stage) {
    return stage.getAsJsonArray("tasks").get(0).getAsJsonObject();
  }

  @Test
  void aJobHasAReduceStageOnlyIfItHasReduces() throws IOException {
    job.setNumReduceTasks(3);
    assertThat(stages())
        .map(stage -> stage.get("name").getAsString() + stage.getAsJsonArray("tasks").size())
        .containsExactly("set-up1", "map1", "reduce3", "commit1");
    job.setNumReduceTasks(0);
    assertThat(stages())
        .map(stage -> stage.get("name").getAsString())
        .containsExactly("set-up", "map", "commit");
  }

  @Test
  void theCommitIsNeverRepeatedOrInterrupted() throws IOException {
    JsonObject commit = stages().get(3);
    assertThat(commit.get("attempts").getAsInt()).isOne();
    assertThat(commit.get("traits")).hasToString("[\"UNINTERRUPTIBLE\"]");
  }

  @Test
  void aMapKnowsItsSplitAndPrefersTheHostsThatHaveIt() throws IOException {
    JsonObject map = firstTask(stages().get(1));
    assertThat(map.getAsJsonObject("properties").get("headway.task.split").getAsInt()).isEqualTo(7);
    assertThat(map.get("hosts")).hasToString("[\"node1\"]");
  }

  @Test
  void hadoopsSettingsReachTheirStageAlone() throws IOException {
    job.setMaxMapAttempts(2);
    job.setMapSpeculativeExecution(false);
    job.setMemoryForMapTask(4096);
    job.setInt("mapreduce.job.running.map.limit", 20);
    List<JsonObject> stages = stages();
    assertThat(stages.subList(1, 3))
        .map(stage -> stage.get("traits").toString().contains("PROCESSOR_BOUND"))
        .containsExactly(false, true);
    assertThat(stages.subList(1, 3))
        .map(stage -> stage.get("attempts").getAsInt())
        .containsExactly(2, 4);
    assertThat(stages.subList(1, 3))
        .map(stage -> stage.get("traits").toString().contains("SPECULATIVE"))
        .containsExactly(false, true);
    assertThat(stages.get(1).get("memory").getAsLong()).isEqualTo(4L << 30);
  }

  @Test
  void aCommaInAVariablesValueStartsNoOtherVariable() throws IOException {
    job.set("mapreduce.map.env", "HOSTS=a,b, MODE=x=y");
    JsonObject properties = firstTask(stages().get(1)).getAsJsonObject("properties");
    assertThat(properties.get("headway.task.env.HOSTS").getAsString()).isEqualTo("a,b");
    assertThat(properties.get("headway.task.env.MODE").getAsString()).isEqualTo("x=y");
  }

  @Test
  void localPathsKeepAJobOnItsMachineUnlessAllAreShared() throws IOException {
    assertThat(plan().get("reach").getAsString()).isEqualTo("HERE");
    job.set("mapreduce.headway.shared.paths", "/data/in, /data/o");
    assertThat(plan().get("reach").getAsString()).isEqualTo("HERE");
    job.set("mapreduce.headway.shared.paths", "/data");
    assertThat(plan().get("reach").getAsString()).isEqualTo("ANYWHERE");
  }

  @Test
  void aJobWithTooManyTasksIsRefused() {
    job.setNumReduceTasks(99_998);
    assertThatThrownBy(this::plan).isInstanceOf(IOException.class).hasMessageContaining("99,998");
  }
}
