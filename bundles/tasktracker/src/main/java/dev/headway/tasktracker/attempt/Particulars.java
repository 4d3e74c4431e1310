package dev.headway.tasktracker.attempt;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.headway.core.Masks;
import dev.headway.tasktracker.account.Account;
import dev.headway.tasktracker.process.AttemptFiles;
import dev.headway.tasktracker.process.Script;
import dev.headway.tasktracker.types.Lease;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a worker needs in order to adopt an attempt, kept as the first line of its script.
 *
 * @param timeout as the job gave it, or empty
 * @param deadline in epoch milliseconds
 * @param typeVersion the version of the job type that described it
 * @param typeCopy which drop-in that was, if any
 * @param plan the one whose task it is at, if any
 */
record Particulars(
    String jobName,
    Masks masks,
    String timeout,
    long deadline,
    @Nullable String typeVersion,
    @Nullable String typeCopy,
    @Nullable OutsideWork outside,
    @Nullable String account,
    @Nullable String plan) {
  private static final Gson GSON = new Gson();

  /** For an attempt of which nothing is known but, at most, its name. */
  static Particulars of(String jobName) {
    return new Particulars(jobName, Masks.NONE, "", Long.MAX_VALUE, null, null, null, null, null);
  }

  Particulars withType(Lease type) {
    return new Particulars(
        jobName, masks, timeout, deadline, type.version(), type.copy(), outside, account, plan);
  }

  Particulars withTerms(Masks secrets, String limit, long end) {
    return new Particulars(
        jobName, secrets, limit, end, typeVersion, typeCopy, outside, account, plan);
  }

  Particulars withOutside(OutsideWork work) {
    return new Particulars(
        jobName, masks, timeout, deadline, typeVersion, typeCopy, work, account, plan);
  }

  Particulars withAccount(Account other) {
    return new Particulars(
        jobName, masks, timeout, deadline, typeVersion, typeCopy, outside, other.name(), plan);
  }

  Particulars withPlan(String key) {
    return new Particulars(
        jobName, masks, timeout, deadline, typeVersion, typeCopy, outside, account, key);
  }

  /** Empty if it runs as the worker does. */
  Optional<Account> otherAccount() {
    return Optional.ofNullable(account).map(Account::new);
  }

  static Optional<Particulars> read(AttemptFiles files) throws IOException {
    try {
      return Script.header(files).map(json -> GSON.fromJson(json, Particulars.class));
    } catch (JsonParseException e) {
      // Only a power cut can damage the line, and then no process is left to look after.
      return Optional.empty();
    }
  }

  String toJson() {
    return GSON.toJson(this);
  }
}
