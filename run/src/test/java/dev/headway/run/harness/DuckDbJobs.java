package dev.headway.run.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.Client;
import dev.headway.testing.server.ProjectFiles;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Jobs of type sql that show which JVM has run them. DuckDB is the engine that starts soonest. */
public final class DuckDbJobs {
  private static final String PRINT_PID =
      "SELECT 'pid ' || split_part(content, ' ', 1) AS jvm FROM read_text('/proc/self/stat');\n";

  private DuckDbJobs() {}

  /** Returns a project whose job prints its JVM's pid, and then runs the statements. */
  public static ProjectFiles job(String statements, String... properties) {
    return ProjectFiles.of("job.sql", PRINT_PID + statements)
        .file("job.job", "type=sql\nsql.file=job.sql\n" + String.join("\n", properties));
  }

  /** Returns the pid that a log shows, which is the one inside the project's pid namespace. */
  public static String pidIn(String log) {
    Matcher pid = Pattern.compile("pid (\\d+)").matcher(log);
    assertThat(pid.find()).as(log).isTrue();
    return pid.group(1);
  }

  /** Runs a project's job, which must succeed, and returns the pid of its JVM. */
  public static String run(Client client, String project, Object... options) throws Exception {
    return pidIn(client.start(project, "job", options).ends("SUCCEEDED").log("job"));
  }
}
