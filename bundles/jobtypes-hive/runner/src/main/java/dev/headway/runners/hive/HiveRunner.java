package dev.headway.runners.hive;

import dev.headway.runners.Runner;
import java.io.PrintStream;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.Connection;
import java.util.Optional;

/** Runs a script through Hive's JDBC driver, on a HiveServer2 or on a Hive inside this JVM. */
public final class HiveRunner {
  private static final int EXIT_CODE_OF_TERM = 143;

  private HiveRunner() {}

  /** The only argument is the path of a file that holds a {@link Request}. */
  public static void main(String[] arguments) {
    Runner.runAndExit(() -> run(Request.read(Paths.get(arguments[0]))));
  }

  private static void run(Request request) throws Exception {
    PrintStream out = System.out;
    // Parse the script first, so that an error in it is reported before any time is spent on
    // waiting or connecting.
    Steps steps = Steps.read(request.script(), request.scriptName(), request.variables());
    Optional<Path> data = request.warehouse();
    PrintStream errors = System.err;
    if (!request.debug()) {
      System.setOut(Noise.before(out));
      System.setErr(Noise.before(out));
    }
    try {
      if (data.isPresent()) {
        runEmbedded(steps, data.get(), request, out);
      } else {
        runRemote(steps, request, out);
      }
    } finally {
      System.setErr(errors);
    }
  }

  private static void runEmbedded(Steps steps, Path data, Request request, PrintStream out)
      throws Exception {
    Warehouse warehouse = Warehouse.acquire(data, out);
    PlainPath scratch = new PlainPath(Paths.get(System.getProperty("java.io.tmpdir")));
    // The engine's hive-site.xml refers to the first two of these properties.
    System.setProperty("headway.hive.scratch", scratch.path().toString());
    System.setProperty("headway.hive.data", data.toString());
    System.setProperty("derby.system.home", data.toString());
    // On a kill, halt the JVM. Tez in local mode without networking cannot cancel a query, and the
    // engine's own shutdown hooks would wait for it. Halting is safe: all the work is in this JVM,
    // and Derby recovers from its log.
    Thread halt =
        new Thread(
            () -> {
              scratch.release();
              Runtime.getRuntime().halt(EXIT_CODE_OF_TERM);
            });
    Runtime.getRuntime().addShutdownHook(halt);
    warehouse.relocate(out);
    try (Connection connection = Login.embedded(request)) {
      warehouse.markCreated();
      out.println("Embedded Hive is ready, with its tables in " + data + ".");
      new Session(connection, out, request.debug()).run(steps);
    } finally {
      warehouse.shutDown();
      scratch.release();
      Runtime.getRuntime().removeShutdownHook(halt);
    }
  }

  private static void runRemote(Steps steps, Request request, PrintStream out) throws Exception {
    Session session = new Session(Login.remote(request), out, request.debug());
    out.println("Connected to HiveServer2 at " + Login.address(request.url()) + ".");
    // The hook closes the session however the JVM exits: after the last statement, an error or a
    // kill.
    Runtime.getRuntime().addShutdownHook(new Thread(session::end));
    session.run(steps);
  }
}
