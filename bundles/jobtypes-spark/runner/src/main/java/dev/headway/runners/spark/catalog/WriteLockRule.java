package dev.headway.runners.spark.catalog;

import dev.headway.runners.metastore.TableLocks;
import dev.headway.runners.metastore.Warehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.BoxedUnit;

/**
 * Locks the tables and the files that a command is about to write, and the files that a query reads
 * by their path. Spark has dozens of commands, and each has its target among its fields.
 */
final class WriteLockRule {
  private static final Pattern ONLY_READS = Pattern.compile("(?:Show|Describe|Explain|Refresh).*");

  private final SparkSession session;
  private final TableLocks locks = Warehouse.required().tables();

  private WriteLockRule(SparkSession session) {
    this.session = session;
  }

  static void injectInto(SparkSessionExtensions extensions) {
    extensions.injectCheckRule(
        session ->
            plan -> {
              try {
                new WriteLockRule((SparkSession) session).lock(plan);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
              return BoxedUnit.UNIT;
            });
  }

  private void lock(LogicalPlan node) throws IOException {
    if (node instanceof Command && !ONLY_READS.matcher(node.nodeName()).matches()) {
      for (int i = 0; i < node.productArity(); i++) {
        lockTarget(node.productElement(i), node.nodeName().matches("Insert.*|.*AsSelect.*"));
      }
    } else if (node instanceof LogicalRelation) {
      lockSource((LogicalRelation) node);
    }
    for (LogicalPlan child : CollectionConverters.asJava(node.children())) {
      lock(child);
    }
  }

  private void lockTarget(Object field, boolean writesRows) throws IOException {
    if (field instanceof Option && ((Option<?>) field).isDefined()) {
      lockTarget(((Option<?>) field).get(), writesRows);
    } else if (field instanceof CatalogTable) {
      lockTable(((CatalogTable) field).identifier());
      lockTarget(((CatalogTable) field).storage(), writesRows);
    } else if (field instanceof TableIdentifier
        && ((TableIdentifier) field).database().isDefined()) {
      // A name without a database is that of a temporary view.
      lockTable((TableIdentifier) field);
    } else if (field instanceof CatalogStorageFormat) {
      lockTarget(((CatalogStorageFormat) field).locationUri(), writesRows);
    } else if (writesRows && field instanceof URI) {
      locks.lockFiles(new Path((URI) field).toString(), true);
    } else if (writesRows && field instanceof Path) {
      locks.lockFiles(field.toString(), true);
    }
  }

  private void lockTable(TableIdentifier table) throws IOException {
    locks.write(
        table.database().isDefined() ? table.database().get() : session.catalog().currentDatabase(),
        table.table());
  }

  /** Spark has already listed the files, so it must list them again after a wait. */
  private void lockSource(LogicalRelation relation) throws IOException {
    if (relation.catalogTable().isEmpty() && relation.relation() instanceof HadoopFsRelation) {
      FileIndex files = ((HadoopFsRelation) relation.relation()).location();
      boolean hasWaited = false;
      for (Path root : CollectionConverters.asJava(files.rootPaths())) {
        hasWaited |= locks.lockFiles(root.toString(), false);
      }
      if (hasWaited) {
        files.refresh();
      }
    }
  }
}
