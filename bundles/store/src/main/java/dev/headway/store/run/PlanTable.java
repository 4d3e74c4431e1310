package dev.headway.store.run;

import dev.headway.core.run.Status;
import dev.headway.core.task.Plan;
import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.store.PlanRecord;
import dev.headway.internal.store.StoredPlan;
import dev.headway.internal.worker.AttemptId;
import dev.headway.store.database.SqlSession;
import dev.headway.store.json.StoredJson;
import dev.headway.store.secret.EncryptedColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The rows of {@code plans}. */
final class PlanTable {
  private PlanTable() {}

  static void put(SqlSession session, PlanRecord plan) throws SQLException {
    TaskId owner = plan.owner().task();
    // Try an update first, so that the definition, which can be large and never changes, is written
    // only once.
    if (session.update(
            "UPDATE plans SET status = ?, reason = ?, end_time = ? WHERE run_id = ? AND job = ? AND first_task = ?",
            plan.status().name(),
            plan.reason(),
            plan.endTime(),
            owner.run().id(),
            owner.job(),
            plan.firstTask())
        == 0) {
      session.update(
          "INSERT INTO plans VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          owner.run().id(),
          owner.job(),
          plan.firstTask(),
          plan.nextTask(),
          owner.task(),
          plan.owner().number(),
          plan.number(),
          secretOf(session, plan),
          plan.plan().parcel(),
          StoredJson.write(plan.plan()),
          EncryptedColumn.CARRIED.encrypt(
              session, owner.run().id(), StoredJson.ofCarried(plan.reusedOutputs())),
          plan.startTime(),
          plan.status().name(),
          plan.reason(),
          plan.endTime());
    }
  }

  /**
   * Returns the stored form of the plan's secret, which protects the output of map tasks. A plan
   * without a parcel has no such output, so its secret is not encrypted and needs no key.
   */
  private static String secretOf(SqlSession session, PlanRecord plan) {
    return plan.plan().parcel() == null
        ? plan.secret()
        : EncryptedColumn.CARRIED.encryptText(
            session.cipher(), plan.owner().run().id(), plan.secret());
  }

  static List<StoredPlan> of(SqlSession session, RunKey run, int job) throws SQLException {
    List<StoredPlan> plans = new ArrayList<>();
    for (PlanRecord plan :
        session.list(
            "SELECT owner_task, owner_attempt, number, first_task, secret, definition, carried, start_time, status, reason, end_time FROM plans WHERE run_id = ? AND job = ? ORDER BY first_task",
            row ->
                new PlanRecord(
                    new AttemptId(new TaskId(run, job, row.getInt(1)), row.getInt(2)),
                    row.getInt(3),
                    row.getInt(4),
                    EncryptedColumn.CARRIED.decryptText(
                        session.cipher(), run.id(), row.getString(5)),
                    StoredJson.read(row.getString(6), Plan.class),
                    StoredJson.carried(
                        EncryptedColumn.CARRIED.decrypt(session, run.id(), row.getString(7))),
                    row.getLong(8),
                    Status.valueOf(row.getString(9)),
                    row.getString(10),
                    row.getLong(11)),
            run.id(),
            job)) {
      plans.add(new StoredPlan(plan, AttemptTable.of(session, plan)));
    }
    return plans;
  }
}
