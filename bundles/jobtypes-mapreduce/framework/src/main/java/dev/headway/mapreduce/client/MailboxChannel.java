package dev.headway.mapreduce.client;

import com.google.gson.JsonObject;
import dev.headway.mapreduce.BriefingReader;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;

/**
 * The channel for a driver that runs as a job of a flow. It writes files to the attempt's mailbox,
 * and the worker forwards them. It therefore needs no token, and survives a restart of the worker
 * or the server.
 */
final class MailboxChannel implements JobTrackerChannel {
  private static final String JOB_ID_PREFIX = "plan";

  private final Path mailbox;
  private final BriefingReader briefings;
  private final Map<Integer, MapReduceJobState> states = new TreeMap<>();

  MailboxChannel(Path mailbox) {
    this.mailbox = mailbox;
    this.briefings = new BriefingReader(mailbox);
  }

  @Override
  public boolean isWatched() {
    return true;
  }

  @Override
  public JobID submit(Path parcel, JobConf job, boolean needsThisMachine)
      throws IOException, InterruptedException {
    Path draft = Files.copy(parcel, mailbox.resolve("draft-" + UUID.randomUUID()));
    try {
      for (int number = 1; ; number++) {
        try {
          // Unlike a move, creating a link fails if another thread or process has already taken
          // this number.
          Files.createLink(file(number, ".zip"), draft);
          return new JobID(JOB_ID_PREFIX, number);
        } catch (FileAlreadyExistsException taken) {
          // Try the next number.
        }
      }
    } finally {
      Files.delete(draft);
    }
  }

  private Path file(int number, String suffix) {
    return mailbox.resolve("plan-" + number + suffix);
  }

  @Override
  public synchronized Optional<MapReduceJobState> findState(JobID id) throws IOException {
    for (JsonObject briefing : briefings.next()) {
      briefing
          .getAsJsonArray("plans")
          .forEach(
              plan ->
                  states.put(
                      plan.getAsJsonObject().get("number").getAsInt(), MapReduceJobState.of(plan)));
    }
    return id.getJtIdentifier().equals(JOB_ID_PREFIX) && Files.exists(file(id.getId(), ".zip"))
        ? Optional.of(states.getOrDefault(id.getId(), new MapReduceJobState()))
        : Optional.empty();
  }

  @Override
  public void kill(JobID id) throws IOException {
    Files.write(file(id.getId(), ".stop"), new byte[0]);
  }

  @Override
  public List<JobID> list() {
    List<JobID> ids = new ArrayList<>();
    while (Files.exists(file(ids.size() + 1, ".zip"))) {
      ids.add(new JobID(JOB_ID_PREFIX, ids.size() + 1));
    }
    return ids;
  }

  @Override
  public List<JsonObject> tasks(JobID id) {
    return Collections.emptyList();
  }
}
