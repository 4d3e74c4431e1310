package dev.headway.runners.spark.catalog;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import scala.runtime.AbstractPartialFunction;

/**
 * A rule among the last ones for the physical plan. By then Spark has pruned partitions and
 * columns, which a change to the logical plan could prevent.
 */
abstract class PhysicalRule extends Rule<SparkPlan> {
  /** Returns what takes the node's place, which can be the node itself. */
  abstract SparkPlan replace(SparkPlan node);

  final void injectInto(SparkSessionExtensions extensions) {
    extensions.injectColumnar(
        session ->
            new ColumnarRule() {
              @Override
              public Rule<SparkPlan> preColumnarTransitions() {
                return PhysicalRule.this;
              }
            });
  }

  @Override
  public final SparkPlan apply(SparkPlan plan) {
    return plan.transformUp(
        new AbstractPartialFunction<SparkPlan, SparkPlan>() {
          @Override
          public boolean isDefinedAt(SparkPlan node) {
            return true;
          }

          @Override
          public SparkPlan apply(SparkPlan node) {
            return replace(node);
          }
        });
  }
}
