package dev.headway.internal.jobtype;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs short commands on behalf of an attempt. They share one deadline. */
public interface HelperCommands {
  /**
   * How a command ended.
   *
   * @param failure part of a sentence, unless it succeeded
   */
  record Result(String output, Optional<String> failure) {}

  /** As the job's account and within its confinement, since the job has had a say in it. */
  Result run(List<String> arguments, Map<String, String> environment) throws InterruptedException;

  /** For a command that no job can influence. */
  Result runAsWorker(List<String> arguments) throws InterruptedException;
}
