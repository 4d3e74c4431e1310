package dev.headway.runners.spark.catalog;

import dev.headway.runners.metastore.Warehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.BoxedUnit;

/**
 * Locks the tables that a command is about to write. Spark has dozens of commands, and each has its
 * table, or the table's name, among its fields.
 */
final class WriteLockRule {
  private static final Pattern ONLY_READS = Pattern.compile("(?:Show|Describe|Explain|Refresh).*");

  private final SparkSession session;

  private WriteLockRule(SparkSession session) {
    this.session = session;
  }

  static void injectInto(SparkSessionExtensions extensions) {
    extensions.injectCheckRule(
        session ->
            plan -> {
              new WriteLockRule((SparkSession) session).lockTargets(plan);
              return BoxedUnit.UNIT;
            });
  }

  private void lockTargets(LogicalPlan node) {
    if (node instanceof Command && !ONLY_READS.matcher(node.nodeName()).matches()) {
      CollectionConverters.asJava(node.productIterator()).forEachRemaining(this::lockIfTable);
    }
    CollectionConverters.asJava(node.children()).forEach(this::lockTargets);
  }

  private void lockIfTable(Object field) {
    if (field instanceof Option && ((Option<?>) field).isDefined()) {
      lockIfTable(((Option<?>) field).get());
    } else if (field instanceof CatalogTable) {
      lock(((CatalogTable) field).identifier());
    } else if (field instanceof TableIdentifier
        && ((TableIdentifier) field).database().isDefined()) {
      // A name without a database is that of a temporary view.
      lock((TableIdentifier) field);
    }
  }

  private void lock(TableIdentifier table) {
    try {
      Warehouse.required()
          .tables()
          .write(
              table.database().isDefined()
                  ? table.database().get()
                  : session.catalog().currentDatabase(),
              table.table());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
