package dev.headway.run.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Hadoop;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.Server;
import dev.headway.run.harness.Thorough;
import dev.headway.run.harness.Yarn;
import dev.headway.testing.server.JavaSources;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Users' own MapReduce code on Headway's workers, including code that misbehaves. */
@Thorough
class OwnMapReduceIT {
  /**
   * A job in the old API. Its map does what the setting 'trick' says, and records its JVM's pid.
   */
  private static final String TRICKS =
      """
      import java.io.*;
      import java.nio.file.*;
      import java.util.*;
      import org.apache.hadoop.io.*;
      import org.apache.hadoop.mapred.*;
      import org.apache.hadoop.mapred.lib.LongSumReducer;

      public class Tricks extends MapReduceBase implements Mapper<Object, Text, Text, LongWritable> {
        private JobConf job;

        public void configure(JobConf given) { job = given; }

        public void map(Object key, Text line, OutputCollector<Text, LongWritable> out, Reporter reporter) throws IOException {
          Files.writeString(Path.of(job.get("pids")), ProcessHandle.current().pid() + "\\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
          String trick = job.get("trick", "") + job.get("mapreduce.task.attempt.id").replaceFirst(".*_", "");
          if (trick.equals("crash0")) System.exit(0);
          for (List<long[]> hoard = new ArrayList<>(); trick.equals("crash1"); ) hoard.add(new long[1 << 20]);
          while (trick.startsWith("hang") && line.toString().equals("b")) java.util.concurrent.locks.LockSupport.park();
          String prefix = new File("prefix").exists() ? Files.readString(Path.of("prefix")) + Files.readString(Path.of("kit/inner")) + System.getenv("TAIL") : "";
          out.collect(new Text(prefix + line), new LongWritable(1));
        }

        public static class Fumbler extends FileOutputCommitter {
          public void commitJob(JobContext job) throws IOException {
            super.commitJob(job);
            String neighbour = job.getJobConf().get("neighbour");
            if (neighbour != null) Files.createFile(Path.of(neighbour));
            throw new IOException("The catalogue is away");
          }
        }

        public static class Partitions extends org.apache.hadoop.mapred.lib.MultipleTextOutputFormat<Text, LongWritable> {
          protected String generateFileNameForKeyValue(Text key, LongWritable count, String name) { return "key=" + key + "/" + name; }
        }

        public static void main(String[] arguments) throws Exception {
          JobConf job = new JobConf(Tricks.class);
          job.setMapperClass(Tricks.class);
          job.setCombinerClass(LongSumReducer.class);
          job.setReducerClass(LongSumReducer.class);
          job.setOutputKeyClass(Text.class);
          job.setOutputValueClass(LongWritable.class);
          String[] paths = new org.apache.hadoop.util.GenericOptionsParser(job, arguments).getRemainingArgs();
          FileInputFormat.setInputPaths(job, paths[0]);
          FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(paths[1]));
          JobClient.runJob(job);
        }
      }
      """;

  @TempDir static Path home;
  private static Server server;
  private static Rest admin;
  private static Path engine;
  private static byte[] jar;

  @TempDir Path folder;

  @BeforeAll
  static void start() throws Exception {
    engine = Installed.engine(home, "hadoop");
    jar =
        new JavaSources(TRICKS)
            .against(engine.resolve("engine.jar"))
            .header("Main-Class", "Tricks")
            .jar();
    server = new Server(home).start("--slots", "1");
    admin = server.rest();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private ProjectFiles project(String options) throws IOException {
    return ProjectFiles.of(
            "job.job",
            "type=mapreduce\njar=t.jar\nconf.pids=%s\nconf.mapred.child.java.opts=%s\nmain.args=%s in %s"
                .formatted(
                    folder.resolve("pids"), Headway.BRIEF_JVM, options, folder.resolve("out")))
        .file("t.jar", jar)
        .file("in/1", "a\na\n")
        .file("in/2", "b\n");
  }

  private String run(String project, String status) throws Exception {
    String run = admin.submit(project, "job", "");
    admin.awaitStatus(run, status);
    return run;
  }

  private List<String> pids() throws IOException {
    return Files.readAllLines(folder.resolve("pids")).stream().distinct().toList();
  }

  @Test
  void aJvmIsKeptForTheProjectsNextJobAndIsNotGivenToAnotherProject() throws Exception {
    ProjectFiles files =
        project(
            "-Dmapreduce.map.env=PATH=$PATH:/opt,TAIL=$NONE. -Dmapreduce.map.output.compress=true -files %s#prefix -archives %s#kit"
                .formatted(
                    Files.writeString(folder.resolve("side.txt"), "é"),
                    Files.write(folder.resolve("kit.zip"), ProjectFiles.of("inner", "-").zip())));
    String project = admin.newProject(files);
    for (String each : List.of(project, project, admin.newProject(files))) {
      String run = run(each, "SUCCEEDED");
      assertThat(folder.resolve("out/part-00000")).hasContent("é-.a\t2\né-.b\t1");
      assertThat(pids()).hasSize(each.equals(project) ? 1 : 2);
      assertThat(admin.get(run + "/jobs/job/plans").body())
          .contains("\"COMBINE_INPUT_RECORDS\":3", "\"MAP_INPUT_RECORDS\":3");
      PathUtils.deleteDirectory(folder.resolve("out"));
    }
  }

  @Test
  void anExitOrALackOfMemoryFailsOnlyTheAttempt() throws Exception {
    String run =
        run(
            admin.newProject(
                project(
                        "-Dtrick=crash -Dmapreduce.map.java.opts=-Xmx200m -Dmapreduce.job.reduces=0 -Dmapreduce.job.maps=1")
                    .file("in/2", "")),
            "SUCCEEDED");

    assertThat(folder.resolve("out/part-00000")).hasContent("a\t1\na\t1");
    assertThat(admin.get(run + "/jobs/job/log").text("text"))
        .contains("ended with code 0 before its work was done", "OutOfMemoryError");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-Dmapred.mapper.class=demo.Absent|The class demo.Absent, which mapred.mapper.class names",
        "-Dmapreduce.job.reduces=2147483647|the limit is 99,998 together",
        "-Dmapreduce.job.queuename=absent|there is no such queue",
        "-Dmapreduce.reduce.input.limit=1|and the limit is 1.",
        "-Dmapred.output.committer.class=Tricks$Fumbler|The catalogue is away",
        "-Dtrick=hang -Dmapreduce.job.reduces=0 -Dmapreduce.task.timeout=15000 -Dmapreduce.map.maxattempts=1|reported no progress"
      })
  void aJobThatFailsSaysWhyAndLeavesNoOutput(String options, String reason) throws Exception {
    assertThat(admin.get(run(admin.newProject(project(options)), "FAILED")).body())
        .contains(reason);
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void aFailedCommitRemovesItsOwnFilesAndNotWhatOthersWroteMeanwhile() throws Exception {
    Path neighbour = folder.resolve("out/key=a/theirs");
    String options =
        "-Dmapred.output.committer.class=Tricks$Fumbler -Dmapred.output.format.class=Tricks$Partitions -Dneighbour=";

    run(admin.newProject(project(options + neighbour)), "FAILED");

    assertThat(folder.resolve("out").toFile().list()).containsExactly("key=a");
    assertThat(neighbour.getParent().toFile().list()).containsExactly("theirs");
  }

  @Test
  void hadoopsOwnCommandsListAndKillAJobWhoseOutputOnlyItsOwnTasksCanFetch() throws Exception {
    Hadoop hadoop =
        new Hadoop(
                engine,
                project("").writeTo(folder.resolve("client")),
                "mapreduce.framework.name=headway",
                "pids=" + folder.resolve("pids"),
                "trick=hang")
            .on(server);
    try (Headway client = hadoop.start("jar", "t.jar", "-Dmapreduce.job.maps=1", "in", "out")) {
      Yarn.await(
          () ->
              !client.isAlive()
                  || (Files.exists(folder.resolve("pids"))
                      && Files.readAllLines(folder.resolve("pids")).size() == 3));
      String id = client.errors().replaceFirst("(?s).*Running job: (\\S+).*", "$1");
      assertThat(hadoop.run("job", "-list").out()).containsPattern(id + ".*RUNNING");
      assertThat(hadoop.run("job", "-list-attempt-ids", id, "MAP", "completed").out())
          .contains("_m_000000_0");
      try (Stream<Path> files = Files.walk(server.home().resolve("worker/projects"))) {
        String output =
            files
                .map(Path::toString)
                .filter(file -> file.endsWith("/file.out"))
                .findFirst()
                .orElseThrow();
        String path =
            output.replaceFirst(
                ".*/runs/(.*)/.headway-plans/([\\d-]+)\\.\\w+/", "/worker/v1/outputs/$1/$2/");
        assertThat(
                server
                    .http()
                    .get(path, "Authorization", "Bearer " + Server.WORKER_TOKEN)
                    .statusCode())
            .isEqualTo(404);
      }

      hadoop.run("job", "-kill", id);

      assertThat(pids()).noneMatch(Processes::isAlive);
      assertThat(hadoop.folder().resolve("out")).doesNotExist();
      assertThat(client.finishEngine().errors()).contains("failed with state KILLED");
    }
    Path later =
        Files.writeString(
            Files.createDirectory(hadoop.folder().resolve("out")).resolve("part-00000"),
            "of a later job");
    String run = "/runs/" + admin.get("/runs?flow=mapreduce").each("id").get(0);
    admin.post(run + "/retry", "");
    admin.awaitStatus(run, "FAILED");
    assertThat(admin.get(run).body()).contains("out already exists");
    assertThat(later).hasContent("of a later job");
  }
}
