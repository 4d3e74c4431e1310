package dev.headway.runners.job;

import dev.headway.runners.JobFailure;
import dev.headway.runners.Runner;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Runs the class of a job of type {@code java} or {@code hadoopJava}. Its methods are found by
 * name, so the class need not implement an interface.
 */
public final class JavaJobRunner {
  private JavaJobRunner() {}

  /**
   * The arguments are the job's class, the names of its run and cancel methods and, for {@code
   * hadoopJava}, a file with the site's settings.
   */
  public static void main(String[] arguments) {
    Runner.runAndExit(
        () -> {
          Optional<Properties> settings =
              arguments.length > 3 ? Optional.of(read(arguments[3])) : Optional.empty();
          JobClass type = JobClass.load(arguments[0]);
          Method run =
              type.method(arguments[1])
                  .orElseThrow(
                      () ->
                          new JobFailure(
                              "The class "
                                  + arguments[0]
                                  + " has no public method "
                                  + arguments[1]
                                  + "() without parameters. Name another with method.run."));
          Object job =
              type.construct(
                  System.getenv("JOB_NAME"), read(System.getenv("JOB_PROP_FILE")), settings);
          runCancellably(job, run, type.method(arguments[2]));
          Optional<Method> outputs = type.method("getJobGeneratedProperties");
          if (outputs.isPresent()) {
            JobOutputWriter.write(
                outputs.get().invoke(job), Paths.get(System.getenv("JOB_OUTPUT_PROP_FILE")));
          }
        });
  }

  private static void runCancellably(Object job, Method run, Optional<Method> cancel)
      throws ReflectiveOperationException {
    AtomicBoolean hasEnded = new AtomicBoolean();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  try {
                    if (!hasEnded.get() && cancel.isPresent()) {
                      cancel.get().invoke(job);
                    }
                  } catch (ReflectiveOperationException e) {
                    System.err.println("The job's cancel method failed: " + Runner.describe(e));
                  }
                }));
    try {
      run.invoke(job);
    } finally {
      hasEnded.set(true);
    }
  }

  private static Properties read(String file) throws IOException {
    Properties properties = new Properties();
    try (InputStream in = Files.newInputStream(Paths.get(file))) {
      properties.load(in);
    }
    return properties;
  }
}
