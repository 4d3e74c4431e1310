package dev.headway.runners.jdbc;

import dev.headway.runners.JobFailure;
import dev.headway.runners.RequestValues;
import dev.headway.runners.sql.SqlScript;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A script whose statements have been read, bound and checked, so that its mistakes are reported
 * before any statement runs.
 */
record BoundScript(List<Step> steps, boolean hasOwnTransactions) {
  private static final Pattern BEGIN =
      Pattern.compile(
          "(?i)(?:begin(?:\\s+(?:transaction|work|deferred|immediate|exclusive|isolation|read)\\b[^;]*)?|start\\s+transaction\\b[^;]*)\\s*$");
  private static final Pattern END =
      Pattern.compile("(?i)(?:commit|end|rollback|abort)(?:\\s+(?:transaction|work))?\\s*$");
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([\\w.]++)}");

  /**
   * One statement.
   *
   * @param isInOwnTransaction whether it comes between a BEGIN and a COMMIT of the script
   */
  record Step(ScriptStatement statement, BoundSql sql, boolean isInOwnTransaction) {}

  static BoundScript read(RequestValues request, DatabaseKind kind) throws IOException, JobFailure {
    Optional<Path> file = request.optional("script").map(Path::of);
    if (file.isEmpty()) {
      return new BoundScript(List.of(), false);
    }
    String name = request.required("script.name");
    Map<String, String> parameters = request.under("param.");
    Set<String> properties = request.under("property.").keySet();
    List<Step> steps = new ArrayList<>();
    ScriptStatement open = null;
    boolean hasOwnTransactions = false;
    for (SqlScript.Statement parsed :
        request.flag("whole") && kind == DatabaseKind.OTHER
            ? SqlScript.readWhole(file.get(), name)
            : SqlScript.read(file.get(), name, kind.dialect)) {
      ScriptStatement statement =
          new ScriptStatement(name, parsed.line(), parsed.text(), parsed.bare());
      refuseReferences(statement, parsed.code(), properties);
      steps.add(new Step(statement, BoundSql.of(statement, parameters, kind), open != null));
      if (statement.startsWith(BEGIN)) {
        open = statement;
        hasOwnTransactions = true;
      } else if (statement.startsWith(END)) {
        open = null;
      }
    }
    if (open != null) {
      throw open.failure(
          "This transaction is never committed, so its changes would be lost. Add COMMIT, or remove the line.");
    }
    if (steps.isEmpty()) {
      throw new JobFailure(name + " has no statement.");
    }
    return new BoundScript(steps, hasOwnTransactions);
  }

  /** Inside quotes, a reference that is not replaced would give a wrong result and no error. */
  private static void refuseReferences(
      ScriptStatement statement, String code, Set<String> properties) throws JobFailure {
    for (Matcher reference = REFERENCE.matcher(code); reference.find(); ) {
      if (properties.contains(reference.group(1))) {
        throw statement.failureAt(
            statement.text().indexOf(reference.group()),
            "Nothing is substituted in a file, so %s would stay as it is. Give the job 'param.NAME: %1$s', and write :NAME without quotes."
                .formatted(reference.group()));
      }
    }
  }
}
