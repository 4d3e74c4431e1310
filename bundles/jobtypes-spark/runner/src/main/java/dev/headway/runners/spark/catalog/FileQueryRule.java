package dev.headway.runners.spark.catalog;

import dev.headway.runners.metastore.Warehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.datasources.ResolveSQLOnFile;
import scala.runtime.AbstractPartialFunction;

/**
 * Resolves a query on files, such as {@code FROM parquet.`data/visits`}, without the catalog. Spark
 * would first look for a table of that name, and so start the metastore, which takes seconds.
 */
final class FileQueryRule extends Rule<LogicalPlan> {
  private static final Pattern FORMAT =
      Pattern.compile("(?i)avro|binaryFile|csv|json|orc|parquet|text|xml");

  /** A table's name cannot contain a dot or a slash, so this never hides a table. */
  private static final Pattern PATH = Pattern.compile("[./]");

  private final SparkSession session;

  private FileQueryRule(SparkSession session) {
    this.session = session;
  }

  /**
   * Adds the rule to those for hints, which are the only ones that run before tables are looked up.
   * Spark 4.0 and 4.1 ignore these rules in a session with Hive support.
   */
  static void injectInto(SparkSessionExtensions extensions) {
    extensions.injectHintResolutionRule(session -> new FileQueryRule((SparkSession) session));
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(
        new AbstractPartialFunction<LogicalPlan, LogicalPlan>() {
          @Override
          public boolean isDefinedAt(LogicalPlan node) {
            return node instanceof UnresolvedRelation && namesFiles((UnresolvedRelation) node);
          }

          @Override
          public LogicalPlan apply(LogicalPlan node) {
            lock(((UnresolvedRelation) node).multipartIdentifier().last());
            return new ResolveSQLOnFile(session).apply(node);
          }
        });
  }

  /**
   * The lock is taken before Spark lists the files and infers their columns. The matches of a
   * wildcard are locked later, by {@link WriteLockRule}.
   */
  private static void lock(String path) {
    try {
      Warehouse.required().tables().lockFiles(path, false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean namesFiles(UnresolvedRelation relation) {
    return relation.multipartIdentifier().size() == 2
        && FORMAT.matcher(relation.multipartIdentifier().head()).matches()
        && PATH.matcher(relation.multipartIdentifier().last()).find();
  }
}
