package dev.headway.internal.jobtype;

import dev.headway.core.jobtype.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs short commands on behalf of an attempt. They share one deadline. */
public interface HelperCommands {
  /**
   * How a command ended.
   *
   * @param failure a phrase that describes the failure; empty if the command succeeded
   */
  record Result(String output, Optional<String> failure) {}

  /**
   * Runs a command as the job's account and within its confinement, because the job can influence
   * the command.
   */
  Result run(List<String> arguments, Map<String, String> environment) throws InterruptedException;

  /** Runs a command as the worker itself. Use it only for a command that no job can influence. */
  Result runAsWorker(Command command) throws InterruptedException;

  /** Returns a folder for files that the commands need. The job can read it, but not change it. */
  Path folder() throws IOException;
}
