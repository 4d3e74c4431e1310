package dev.headway.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * One small piece of work, as a job and as the command that someone would type for it.
 *
 * @param files the project, whose flow is {@code job}
 * @param command for {@code sh}, in a folder that has the same files
 */
record Workload(String type, Map<String, byte[]> files, String command) {
  private static final String PROGRAMS = "dev.headway.bench.programs.";
  private static final String QUERY =
      "SELECT count(*) FROM (SELECT explode(array(1, 2, 3)) AS n) numbers";

  static List<Workload> all(Path checkout, Path folder) throws IOException, InterruptedException {
    byte[] jar = Files.readAllBytes(checkout.resolve("bench/target/unchecked/bench.jar"));
    String java = Path.of(System.getProperty("java.home"), "bin/java").toString();
    Path hadoop = engine(checkout, "hadoop");
    Path hive = engine(checkout, "hive");
    // Uses the same flags as Headway, so that the comparison does not credit Headway with the time
    // that they save.
    String submit =
        "SPARK_LOCAL_IP=127.0.0.1 '%s/bin/spark-submit' --conf spark.ui.enabled=false --class %sSparkQuery programs.jar '%s'"
            .formatted(engine(checkout, "spark"), PROGRAMS, QUERY);
    String hiveOptions =
        "-Xms64M -Xmx1G -XX:TieredStopAtLevel=1 -Dheadway.hive.scratch=\"$PWD\" -Dheadway.hive.data='%1$s' -Dderby.system.home='%1$s'"
                .formatted(folder.resolve("hive"))
            + " $(for name in io lang net nio util util.concurrent util.concurrent.atomic; do echo --add-opens=java.base/java.$name=ALL-UNNAMED; done)";
    return List.of(
        of(
            "javaprocess",
            "java.class=" + PROGRAMS + "Greeting",
            jar,
            "'%s' -cp programs.jar %sGreeting".formatted(java, PROGRAMS)),
        of(
            "java",
            "job.class=" + PROGRAMS + "Greeting",
            jar,
            "'%s' -cp programs.jar %sGreeting".formatted(java, PROGRAMS)),
        of(
            "hadoopShell",
            "command=hadoop fs -cat query.sql",
            jar,
            "'%s/bin/hadoop' fs -cat query.sql".formatted(hadoop)),
        of(
            "mapreduce",
            "framework=local\nmapper=cat\nreducer=wc\ninput=query.sql\noutput=counts",
            jar,
            "'%s/bin/hadoop' streaming -mapper cat -reducer wc -input query.sql -output counts"
                .formatted(hadoop)),
        of(
            "hive",
            "hive.script=query.sql",
            jar,
            "'%s' %s -cp '%3$s/conf:%3$s/engine.jar:programs.jar' %4$sHiveQuery '%5$s'"
                .formatted(java, hiveOptions, hive, PROGRAMS, QUERY)),
        of(
            "spark",
            "execution-jar=programs.jar\nclass=%sSparkQuery\nparams='%s'"
                .formatted(PROGRAMS, QUERY),
            jar,
            submit),
        of("spark-sql", "spark.script=query.sql", jar, submit));
  }

  private static Workload of(String type, String properties, byte[] jar, String command) {
    return new Workload(
        type,
        Map.of(
            "job.job", ("type=" + type + "\n" + properties).getBytes(UTF_8),
            "query.sql", QUERY.getBytes(UTF_8),
            "programs.jar", jar),
        command);
  }

  private static Path engine(Path checkout, String name) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(checkout.resolve("headway").toString(), "engines", "install", name)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String report = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("The engine " + name + " could not be installed.");
    }
    return Path.of(report.substring(report.lastIndexOf(" in /") + " in ".length()).strip());
  }

  /** From the start of the process to its exit. */
  Duration runDirectly(Path folder) throws IOException, InterruptedException {
    Path directory = Files.createTempDirectory(folder, type);
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      Files.write(directory.resolve(file.getKey()), file.getValue());
    }
    Path log = directory.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    long start = System.nanoTime();
    if (builder.start().waitFor() != 0) {
      throw new IOException("The direct call for " + type + " failed. See " + log + ".");
    }
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
