package dev.headway.mapreduce.task;

import dev.headway.runners.warm.WarmEngine;
import dev.headway.runners.warm.WarmJvm;
import java.io.IOException;
import java.nio.file.Path;

/** The main class of the JVM that runs MapReduce tasks. Its working directory is its own. */
public final class TaskJvm implements WarmEngine {
  /**
   * The JVM is replaced after this many jobs, because each job's classes stay in Hadoop's caches.
   */
  private static final int MAX_JOBS = 50;

  private final TaskRunner tasks = new TaskRunner();

  private TaskJvm() {}

  public static void main(String[] arguments) throws IOException {
    WarmJvm.main(arguments, new TaskJvm());
  }

  @Override
  public boolean run(Path request) {
    return tasks.run(request);
  }

  @Override
  public boolean reset() {
    return tasks.jobCount() < MAX_JOBS;
  }
}
