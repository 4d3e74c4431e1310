package dev.headway.runners.jdbc;

import dev.headway.runners.DataOutputs;
import dev.headway.runners.JobFailure;
import dev.headway.runners.RequestValues;
import dev.headway.runners.Runner;
import dev.headway.runners.warm.WarmEngine;
import dev.headway.runners.warm.WarmJvm;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs an SQL job, or tests a connection. */
public final class SqlRunner implements WarmEngine {
  /** The session that a kill cancels. */
  private volatile Optional<JdbcSession> current = Optional.empty();

  private SqlRunner() {}

  public static void main(String[] arguments) throws IOException {
    SqlRunner runner = new SqlRunner();
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> runner.current.ifPresent(JdbcSession::kill)));
    WarmJvm.main(arguments, runner);
  }

  @Override
  public boolean run(Path file) {
    return Runner.succeeds(
        () -> {
          RequestValues request = RequestValues.read(file);
          DataOutputs outputs = run(request, System.out, session -> current = Optional.of(session));
          if (!request.flag("probe")) {
            outputs.write(Path.of(System.getenv("JOB_OUTPUT_PROP_FILE")));
          }
        });
  }

  /** All that a job has set belongs to its connection, which is closed. */
  @Override
  public boolean reset() {
    current = Optional.empty();
    return true;
  }

  /** Returns the job's outputs. The listener gets the session before its first statement. */
  @SuppressWarnings("try") // The lock is held for the whole block, but never referenced.
  static DataOutputs run(RequestValues request, PrintStream out, Consumer<JdbcSession> listener)
      throws Exception {
    DatabaseKind kind = DatabaseKind.of(request.required("url"));
    BoundScript script = BoundScript.read(request, kind);
    Optional<String> lock = request.optional("lock");
    try (FileChannel turn =
            lock.isPresent() ? JdbcConnector.awaitTurn(Path.of(lock.get()), out) : null;
        JdbcSession session = new JdbcSession(JdbcConnector.open(request), kind, out)) {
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
