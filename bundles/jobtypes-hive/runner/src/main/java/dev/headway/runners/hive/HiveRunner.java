package dev.headway.runners.hive;

import dev.headway.runners.Runner;
import dev.headway.runners.metastore.Warehouse;
import java.io.PrintStream;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.Connection;
import java.util.Optional;

/** Runs a script through Hive's JDBC driver, on a HiveServer2 or on a Hive inside this JVM. */
public final class HiveRunner {
  private static final int SIGTERM_EXIT_CODE = 143;

  private HiveRunner() {}

  /** The only argument is the path of a file that holds a {@link HiveRequest}. */
  public static void main(String[] arguments) {
    Runner.runAndExit(() -> run(HiveRequest.read(Paths.get(arguments[0]))));
  }

  private static void run(HiveRequest request) throws Exception {
    PrintStream out = System.out;
    // Parse the script first, so that an error in it is reported before any time is spent on
    // waiting or connecting.
    ParsedHiveScript script =
        ParsedHiveScript.read(request.script(), request.scriptName(), request.variables());
    Optional<Path> data = request.warehouse();
    PrintStream errors = System.err;
    if (!request.debug()) {
      System.setOut(EngineOutputFilter.wrap(out));
      System.setErr(EngineOutputFilter.wrap(out));
    }
    try {
      if (data.isPresent()) {
        runEmbedded(script, data.get(), request, out);
      } else {
        runRemote(script, request, out);
      }
    } finally {
      System.setErr(errors);
    }
  }

  private static void runEmbedded(
      ParsedHiveScript script, Path data, HiveRequest request, PrintStream out) throws Exception {
    Warehouse warehouse = Warehouse.acquire(data, HiveRunner.class.getClassLoader(), out);
    UriSafePath scratch = new UriSafePath(Paths.get(System.getProperty("java.io.tmpdir")));
    Warehouse.configure(data, scratch.path());
    // The class is named in text, because a client of a HiveServer2 lacks its superclass.
    System.setProperty("hive.semantic.analyzer.hook", "dev.headway.runners.hive.SparkTableHook");
    // On a kill, halt the JVM. Tez in local mode without networking cannot cancel a query, and the
    // engine's own shutdown hooks would wait for it. Halting is safe: all the work is in this JVM,
    // and Derby recovers from its log.
    Thread halt =
        new Thread(
            () -> {
              scratch.release();
              Runtime.getRuntime().halt(SIGTERM_EXIT_CODE);
            });
    Runtime.getRuntime().addShutdownHook(halt);
    warehouse.relocate(out);
    try (Connection connection = HiveConnector.embedded(request)) {
      warehouse.markCreated();
      out.println("Embedded Hive is ready, with its tables in " + data + ".");
      new HiveSession(connection, out, request.debug()).run(script);
    } finally {
      warehouse.shutDown();
      scratch.release();
      Runtime.getRuntime().removeShutdownHook(halt);
    }
  }

  private static void runRemote(ParsedHiveScript script, HiveRequest request, PrintStream out)
      throws Exception {
    HiveSession session = new HiveSession(HiveConnector.remote(request), out, request.debug());
    out.println("Connected to HiveServer2 at " + HiveConnector.address(request.url()) + ".");
    // The hook closes the session however the JVM exits: after the last statement, an error or a
    // kill.
    Runtime.getRuntime().addShutdownHook(new Thread(session::end));
    session.run(script);
  }
}
