package dev.headway.project.comparison;

/** The differences from Azkaban that can be found in a project's files. */
enum Difference {
  PRIVILEGED_PROGRAM(
      "Jobs are confined, so they cannot use sudo, su, Docker or Podman. An admin can exempt the project with 'headway trust'."),
  PROXY_USER(
      "The job runs as the server's Unix account, unless the site sets execute.as.user. In Azkaban that setting is on by default."),
  LOCAL_CALLBACK(
      "A callback to this machine is not sent, unless the site lists the host in headway.callback.local.hosts."),
  TIMEOUT(
      "'timeout' limits the time of the job, and a job that exceeds it is killed. In Azkaban it is an ordinary property."),
  FAILURE_ACTION(
      "'failure.action' decides what happens after a failure, unless a run or a schedule overrides it. Azkaban ignores the key."),
  FAILURE_BEFORE_ALL_DONE(
      "If this job fails, its all_done children still run, but the run fails. In Azkaban the run can succeed."),
  CONDITIONAL_END(
      "If this node's condition is not met, the run can still succeed. In Azkaban the run ends as KILLED."),
  NUMBER_COMPARISON(
      "If the output that this condition compares with a number is missing or is not a number, the run fails. In Azkaban the comparison is false."),
  OUTPUTS_OF_END_NODES(
      "The children of this embedded flow get the outputs of all its end nodes. In Azkaban they get those of one."),
  OUTPUT_FILE(
      "If the job writes outputs that are not valid JSON, it fails. In Azkaban it succeeds and loses them."),
  IGNORED_MAPREDUCE_FAILURE(
      "The job fails if its last MapReduce job fails, even if its program exits with 0. In Azkaban only the exit code counts."),
  SPARK_QUOTES(
      "Quotes in 'params' group words into one argument. Azkaban splits the value at every space."),
  HIVE_VALUE(
      "This value reaches Hive as it is written. Azkaban drops a hiveconf value that contains '=', and changes single quotes."),
  UTF_8_TEXT(
      "The file is read as UTF-8. Azkaban reads it as Latin-1, which garbles every character that is not ASCII."),
  WINDOWS_SCRIPT(
      "The script runs with LF line ends and no byte order mark. Azkaban runs it unchanged.");

  private final String description;

  Difference(String description) {
    this.description = description;
  }

  String description() {
    return description;
  }
}
