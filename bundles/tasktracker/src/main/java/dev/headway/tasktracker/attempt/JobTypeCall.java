package dev.headway.tasktracker.attempt;

import static java.util.Objects.requireNonNull;

import dev.headway.core.Durations;
import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.tasktracker.launch.StopRequest;
import dev.headway.tasktracker.types.BundleErrorMessages;
import dev.headway.tasktracker.types.JobTypeLease;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Calls a job type for an attempt's commands, on another thread and with a timeout, so that a job
 * type which throws or hangs affects only that attempt.
 */
final class JobTypeCall {
  private JobTypeCall() {}

  /** Returns the commands, or empty if the attempt was killed first. */
  static Optional<List<Command>> commands(
      JobTypeLease type,
      DefaultTaskContext task,
      WorkerContext worker,
      CompletableFuture<StopRequest> killRequest)
      throws InvalidJobException, InterruptedException {
    CompletableFuture<List<Command>> answer = new CompletableFuture<>();
    FutureTask<?> call =
        new FutureTask<>(
            () -> {
              try {
                answer.complete(List.copyOf(type.service().commands(task)));
              } catch (InvalidJobException e) {
                answer.completeExceptionally(e);
              } catch (Exception | Error e) {
                answer.completeExceptionally(
                    new InvalidJobException(
                        subject(type) + " failed: " + BundleErrorMessages.ofThrown(e)));
              }
            },
            null);
    worker.threads().execute(call);
    Duration limit = worker.limits().jobType();
    try {
      CompletableFuture.anyOf(answer, killRequest).get(limit.toMillis(), TimeUnit.MILLISECONDS);
      return killRequest.isDone() ? Optional.empty() : Optional.of(answer.join());
    } catch (ExecutionException e) {
      throw new InvalidJobException(String.valueOf(requireNonNull(e.getCause()).getMessage()));
    } catch (TimeoutException e) {
      throw new InvalidJobException(
          "%s did not answer within %s.".formatted(subject(type), Durations.format(limit)));
    } finally {
      if (!answer.isDone()) {
        call.cancel(true);
      }
    }
  }

  private static String subject(JobTypeLease type) {
    return "The job type " + type.description().name() + " " + type.version();
  }
}
