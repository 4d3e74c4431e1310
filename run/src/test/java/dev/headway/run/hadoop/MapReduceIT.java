package dev.headway.run.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.SharedServer;
import dev.headway.run.harness.Thorough;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.JavaSources;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Run;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real Hadoop, with no cluster. */
@ExtendWith(SharedServer.class)
class MapReduceIT {
  static final String[] COMMONEST_WORDS = {"the\t15", "for\t5", "waits\t5", "ferry\t4", "train\t4"};

  /** A program that ignores Hadoop's generic options, as many main classes do. */
  private static final String LENGTHS =
      """
      package demo;
      import org.apache.hadoop.fs.Path;
      import org.apache.hadoop.io.*;
      import org.apache.hadoop.mapreduce.*;
      import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
      import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
      public class Lengths extends Mapper<Object, Text, Text, IntWritable> {
        protected void map(Object key, Text line, Context context) throws java.io.IOException, InterruptedException {
          context.getCounter("Demo", "Lines").increment(1);
          context.write(new Text(context.getConfiguration().get("demo.label")), new IntWritable(line.getLength()));
        }
        public static void main(String[] arguments) throws Exception {
          Job job = Job.getInstance();
          job.setJarByClass(Lengths.class);
          job.setMapperClass(Lengths.class);
          job.setReducerClass(org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer.class);
          job.setOutputKeyClass(Text.class);
          job.setOutputValueClass(IntWritable.class);
          FileInputFormat.addInputPath(job, new Path(arguments[0]));
          FileOutputFormat.setOutputPath(job, new Path(arguments[1]));
          System.exit(job.waitForCompletion(true) ? 0 : 1);
        }
      }
      """;

  /** It runs a job for each word, and exits with 0 however they end. */
  private static final String CARELESS =
      """
      import org.apache.hadoop.fs.Path;
      import org.apache.hadoop.mapreduce.*;
      import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
      import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

      public class Careless extends Mapper<Object, Object, Object, Object> {
        protected void map(Object key, Object line, Context context) throws java.io.IOException {
          if (context.getJobName().equals("bad")) throw new java.io.IOException("a bad row");
        }

        public void run() throws Exception {
          main("bad");
        }

        public static void main(String... words) throws Exception {
          for (String word : words) {
            Job job = Job.getInstance();
            job.setJobName(word);
            job.setJarByClass(Careless.class);
            job.setMapperClass(Careless.class);
            job.setNumReduceTasks(0);
            job.setMaxMapAttempts(1);
            FileInputFormat.addInputPath(job, new Path("job.job"));
            FileOutputFormat.setOutputPath(job, new Path(word));
            job.waitForCompletion(true);
          }
        }
      }
      """;

  private static final String ECHO =
      "public class Echo { public static void main(String[] words) { System.out.println(\"Echo \" + java.util.List.of(words)); } }";
  private static final String OTHER =
      "public class Other { public static void main(String[] words) { System.out.println(\"Other \" + java.util.List.of(words)); } }";

  private static Path hadoop;
  @TempDir Path folder;

  @BeforeAll
  static void installHadoop(@TempDir Path folder) throws Exception {
    hadoop = Installed.engine(folder, "hadoop").resolve("engine.jar");
  }

  @Test
  void theExampleCountsWords() throws Exception {
    Headway.Result result =
        Headway.runEngine(
            folder, Map.of(), "run", Path.of("../examples/wordcount").toAbsolutePath());

    assertThat(result.exitCode()).as(result.out()).isZero();
    assertThat(result.out()).containsSubsequence(COMMONEST_WORDS).doesNotContain("WARN");
  }

  @Thorough
  @Test
  void aJarGetsItsSettingsAndReportsProgressAndCounters(Client client) throws Exception {
    Run run =
        client
            .start(
                ProjectFiles.of(
                        "job.job",
                        """
        type=mapreduce
        jar=lib/demo jobs.jar
        main.class=demo.Lengths
        main.args='in put.txt' %s/out
        conf.demo.label=a<b & c=é
        """
                            .formatted(folder))
                    .file("lib/demo jobs.jar", new JavaSources(LENGTHS).against(hadoop).jar())
                    .file("in put.txt", "one\nthree\n"),
                "job")
            .ends("SUCCEEDED");

    assertThat(folder.resolve("out/part-r-00000")).hasContent("a<b & c=é\t8");
    JsonObject job = run.node("job");
    assertThat(job.get("percent").getAsInt()).isEqualTo(100);
    assertThat(job.getAsJsonObject("counters").getAsJsonObject("Demo").get("Lines").getAsLong())
        .isEqualTo(2);
    assertThat(job.has("trackingUrl")).as("there is no page").isFalse();
  }

  @Thorough
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"''|Echo [x]", "Echo|Echo [x]", "Other|Other [x]", "wordcount|Echo [wordcount, x]"})
  void mainClassBeatsTheManifestIfItIsAClass(String mainClass, String printed, Client client)
      throws Exception {
    ProjectFiles files =
        ProjectFiles.of(
                "job.job", "type=mapreduce\njar=a.jar\nmain.args=x\nmain.class=" + mainClass)
            .file("a.jar", new JavaSources(ECHO, OTHER).header("Main-Class", "Echo").jar());

    assertThat(client.start(files, "job").ends("SUCCEEDED").output("job")).containsExactly(printed);
  }

  @Thorough
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "jar=absent.jar|'jar' names absent.jar, which is not a file",
        "jar=job.job|job.job is not a jar",
        "jar=a.jar|a.jar names no main class",
        "jar=a.jar;main.class=demo.Absent|ClassNotFoundException: demo.Absent",
        "jar=a.jar;mapper=cat|A job of type mapreduce needs either",
        "jar=a.jar;framework=cloud|'framework' is 'cloud'",
        "jar=a.jar;framework=yarn|'framework' is yarn, but nothing says where",
        "mapper=cat;input=job.job|A streaming job needs the property 'output'",
        "mapper=cat;input=absent.txt;output=out|absent.txt",
        "mapper=cat;input=job.job;output=a.jar|Output directory",
        "mapper=false;input=job.job;output=out|subprocess failed with code 1",
        "mapper=no-such-program;input=job.job;output=out|no-such-program"
      })
  void badInputIsTheReason(String properties, String cause, Client client) throws Exception {
    ProjectFiles files =
        ProjectFiles.of(
                "job.job",
                "type=mapreduce\nconf.mapreduce.map.maxattempts=1\n"
                    + properties.replace(';', '\n'))
            .file("a.jar", new JavaSources(ECHO).jar());

    assertThat(client.start(files, "job").ends("FAILED").reason("job"))
        .contains(cause)
        .hasLineCount(1)
        .hasSizeLessThan(400);
  }

  @Thorough
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "type=mapreduce;jar=a.jar;main.class=Careless;main.args=bad|a bad row",
        "type=hadoopJava;job.class=Careless|its last MapReduce job did not succeed",
        "type=hadoopShell;command=hadoop jar a.jar Careless good bad;command.1=echo next|its last MapReduce job did not succeed"
      })
  void aDriverThatIgnoresTheFailureOfItsLastJobFails(String properties, String cause, Client client)
      throws Exception {
    Run run = client.start(careless(properties), "job").ends("FAILED");

    assertThat(run.reason("job")).contains(cause);
    assertThat(run.output("job")).doesNotContain("next");
  }

  @Thorough
  @Test
  void aDriverMayFollowAFailedJobWithOneThatSucceeds(Client client) throws Exception {
    ProjectFiles project =
        careless("type=mapreduce;framework=local;jar=a.jar;main.class=Careless;main.args=bad good");

    assertThat(client.start(project, "job").ends("SUCCEEDED").log("job"))
        .contains("failed with state");
  }

  private static ProjectFiles careless(String properties) throws Exception {
    return ProjectFiles.of("job.job", properties.replace(';', '\n'))
        .file("a.jar", new JavaSources(CARELESS).against(hadoop).jar());
  }

  @Thorough
  @Test
  void aClusterThatDoesNotAnswerIsTheReason(Client client) throws Exception {
    // Bound and never listening, so that the port is certain to be ours and to refuse.
    try (Socket reserved = new Socket()) {
      reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = "127.0.0.1:" + reserved.getLocalPort();
      Run run =
          client.start(
              ProjectFiles.of(
                  "job.job",
                  """
          type=mapreduce
          framework=yarn
          mapper=cat
          input=job.job
          output=out
          conf.yarn.resourcemanager.address=%s
          conf.yarn.resourcemanager.connect.max-wait.ms=1
          conf.ipc.client.connect.max.retries=0
          """
                      .formatted(address)),
              "job");

      assertThat(run.ends("FAILED").reason("job"))
          .contains(":" + reserved.getLocalPort(), "Connection refused");
    }
  }

  @Thorough
  @Test
  void hadoopJavaRunsAJobBuiltOnAzkabansBaseClass(Client client) throws Exception {
    byte[] jar =
        new JavaSources(
                """
        import org.apache.hadoop.fs.Path;
        import org.apache.hadoop.mapred.*;
        public class Tally extends azkaban.jobtype.javautils.AbstractHadoopJob {
          public Tally(String name, azkaban.utils.Props props) { super(name, props); }
          public void run() throws Exception {
            JobConf job = getJobConf();
            System.out.println("injected " + job.get("demo.label") + " for " + job.get("azkaban.job.id"));
            job.setMapperClass(org.apache.hadoop.mapred.lib.TokenCountMapper.class);
            job.setReducerClass(org.apache.hadoop.mapred.lib.LongSumReducer.class);
            job.setOutputKeyClass(org.apache.hadoop.io.Text.class);
            job.setOutputValueClass(org.apache.hadoop.io.LongWritable.class);
            FileInputFormat.addInputPath(job, new Path("in.txt"));
            FileOutputFormat.setOutputPath(job, new Path(getProps().getString("out")));
            super.run();
          }
        }
        """)
            .against(hadoop, Installed.module("bundles/jobtypes-java/runner"))
            .jar();

    Run run =
        client.start(
            ProjectFiles.of(
                    "job.job",
                    "type=hadoopJava\njob.class=Tally\nhadoop-inject.demo.label=blue\nout="
                        + folder.resolve("out"))
                .file("tally.jar", jar)
                .file("in.txt", "b a b\n"),
            "job");

    assertThat(run.ends("SUCCEEDED").output("job")).contains("injected blue for job");
    assertThat(folder.resolve("out/part-00000")).hasContent("a\t1\nb\t2");
  }

  @Thorough
  @Test
  void hadoopShellReadsAFileWithThePinnedEngine(Client client) throws Exception {
    ProjectFiles project =
        ProjectFiles.of("job.job", "type=hadoopShell\ncommand=hadoop fs -cat in.txt")
            .file("in.txt", "one line\n");
    assertThat(client.start(project, "job").ends("SUCCEEDED").output("job")).contains("one line");
  }

  @Thorough
  @Test
  void aMappersMissingScriptIsTheReason(Client client) throws Exception {
    ProjectFiles project =
        ProjectFiles.of(
            "job.job",
            "type=mapreduce\nframework=local\nmapper=bash absent.sh\ninput=job.job\noutput=out");
    assertThat(client.start(project, "job").ends("FAILED").reason("job"))
        .contains("absent.sh: No such file or directory");
  }
}
