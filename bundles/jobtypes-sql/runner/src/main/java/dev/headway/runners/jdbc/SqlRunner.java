package dev.headway.runners.jdbc;

import dev.headway.runners.DataOutputs;
import dev.headway.runners.JobFailure;
import dev.headway.runners.RequestValues;
import dev.headway.runners.Runner;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.function.Consumer;

/** Runs an SQL job, or tests a connection. */
public final class SqlRunner {
  private SqlRunner() {}

  /** The only argument is the path of the file that the job type has written. */
  public static void main(String[] arguments) {
    Runner.runAndExit(
        () -> {
          RequestValues request = RequestValues.read(Path.of(arguments[0]));
          DataOutputs outputs =
              run(
                  request,
                  System.out,
                  session -> Runtime.getRuntime().addShutdownHook(new Thread(session::kill)));
          if (!request.flag("probe")) {
            outputs.write(Path.of(System.getenv("JOB_OUTPUT_PROP_FILE")));
          }
        });
  }

  /** Returns the job's outputs. The listener gets the session before its first statement. */
  static DataOutputs run(RequestValues request, PrintStream out, Consumer<JdbcSession> listener)
      throws Exception {
    DatabaseKind kind = DatabaseKind.of(request.required("url"));
    BoundScript script = BoundScript.read(request, kind);
    if (request.optional("lock").isPresent()) {
      JdbcConnector.awaitTurn(Path.of(request.required("lock")), out);
    }
    try (JdbcSession session = new JdbcSession(JdbcConnector.open(request), kind, out)) {
      listener.accept(session);
      if (request.flag("probe")) {
        probe(session, out);
        return new DataOutputs();
      }
      return new SqlJob(request, script, session, out).run();
    } catch (SQLException e) {
      throw new JobFailure(ScriptStatement.describe(e));
    } catch (OutOfMemoryError e) {
      throw new JobFailure(
          "The job's heap is too small for the rows that its driver holds at a time. Raise Xmx.");
    }
  }

  /** Some drivers contact their server only for the first statement. */
  private static void probe(JdbcSession session, PrintStream out)
      throws SQLException, IOException, JobFailure {
    if (session.kind != DatabaseKind.OTHER) {
      session.execute(
          BoundSql.plain(
              session.kind == DatabaseKind.SQLITE
                  ? "SELECT count(*) FROM sqlite_schema"
                  : "SELECT 1"),
          (statement, hasRows) -> statement.getResultSet().next());
    }
    DatabaseMetaData database = session.connection.getMetaData();
    out.println(
        database.getDatabaseProductName()
            + " "
            + database.getDatabaseProductVersion().lines().findFirst().orElse("")
            + " answered.");
  }
}
