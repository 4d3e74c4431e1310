package dev.headway.runners.http;

import static java.util.Objects.requireNonNull;

import dev.headway.runners.DataOutputs;
import dev.headway.runners.JobFailure;
import dev.headway.runners.RequestValues;
import dev.headway.runners.Runner;
import java.io.PrintStream;
import java.net.ConnectException;
import java.net.URI;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Sends the request of an HTTP job, or tests a connection. */
public final class HttpRunner {
  private HttpRunner() {}

  /** The only argument is the path of the file that the job type has written. */
  public static void main(String[] arguments) {
    Runner.runAndExit(() -> run(RequestValues.read(Path.of(arguments[0])), System.out));
  }

  private static void run(RequestValues request, PrintStream out) throws Exception {
    ProxyVariables.toSystemProperties(System.getenv()).forEach(System.getProperties()::putIfAbsent);
    String origin = HttpCall.origin(URI.create(request.required("url")));
    // The client's own limit ends with the reply's headers, so the whole exchange runs on another
    // thread.
    FutureTask<DataOutputs> exchange =
        new FutureTask<>(
            () -> new ReplyHandler(request, out).handle(new HttpCall(request, out).send()));
    new Thread(exchange, "request").start();
    long seconds = request.optional("seconds").map(Long::valueOf).orElse(Long.MAX_VALUE);
    try {
      DataOutputs outputs = exchange.get(seconds, TimeUnit.SECONDS);
      if (!request.flag("probe")) {
        outputs.write(Path.of(System.getenv("JOB_OUTPUT_PROP_FILE")));
      }
    } catch (TimeoutException e) {
      throw new JobFailure(
          "%s did not finish its reply within %d s.%s"
              .formatted(
                  origin, seconds, request.flag("probe") ? "" : " Set 'timeout' to wait longer."));
    } catch (ExecutionException e) {
      throw e.getCause() instanceof JobFailure failure
          ? failure
          : new JobFailure(
              "The request to %s failed: %s"
                  .formatted(origin, describe(requireNonNull(e.getCause()))));
    }
  }

  /** Java's client gives most failures to connect no message. */
  private static String describe(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof UnresolvedAddressException) {
        return "there is no such host.";
      }
      if (cause instanceof CertificateException) {
        return "its certificate is not trusted. Add its authority to Java's trust store, or name another store in jvm.args. "
            + cause.getMessage();
      }
    }
    return thrown instanceof ConnectException && thrown.getMessage() == null
        ? "nothing accepts connections there."
        : Runner.describe(thrown);
  }
}
