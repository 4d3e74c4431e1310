package dev.headway.mapreduce.client;

import com.google.gson.JsonObject;
import dev.headway.mapreduce.Briefings;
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
final class MailboxChannel implements Channel {
  private static final String TRACKER = "plan";

  private final Path mailbox;
  private final Briefings briefings;
  private final Map<Integer, Standing> standings = new TreeMap<>();

  MailboxChannel(Path mailbox) {
    this.mailbox = mailbox;
    this.briefings = new Briefings(mailbox);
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
          return new JobID(TRACKER, number);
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
  public synchronized Optional<Standing> look(JobID id) throws IOException {
    for (JsonObject briefing : briefings.next()) {
      briefing
          .getAsJsonArray("plans")
          .forEach(
              plan ->
                  standings.put(
                      plan.getAsJsonObject().get("number").getAsInt(), Standing.of(plan)));
    }
    return id.getJtIdentifier().equals(TRACKER) && Files.exists(file(id.getId(), ".zip"))
        ? Optional.of(standings.getOrDefault(id.getId(), new Standing()))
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
      ids.add(new JobID(TRACKER, ids.size() + 1));
    }
    return ids;
  }

  @Override
  public List<JsonObject> tasks(JobID id) {
    return Collections.emptyList();
  }
}
