package dev.headway.mapreduce.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.headway.mapreduce.BriefingReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.mapred.Counters;
import org.jspecify.annotations.Nullable;

/**
 * A task's side of the mailbox: the files through which it communicates with the JobTracker, and
 * which its worker forwards. It is thread-safe, because several of Hadoop's threads use it.
 */
public final class TaskMailbox {
  private static final long PAUSE_MILLIS = 10;

  /**
   * The location of a map's output, parsed from a briefing. A null folder means that the map failed
   * and the job continues without it.
   */
  static final class Input {
    int index;
    @Nullable String folder;
    boolean isLocal;
    @Nullable String url;
  }

  final TaskRequest request;
  final int maps;
  private final Path folder;
  private final BriefingReader briefings;
  private final JsonObject progressReport = new JsonObject();
  private final JsonArray lostInputs = new JsonArray();
  private final List<Input> inputs = new ArrayList<>();
  private long pulse;
  private boolean mayCommit;

  TaskMailbox(TaskRequest request, int maps) {
    this.request = request;
    this.maps = maps;
    this.folder = request.path("mailbox");
    this.briefings = new BriefingReader(folder);
    progressReport.add("lostInputs", lostInputs);
  }

  public synchronized void report(float progress, Counters counters, long outputBytes)
      throws IOException {
    JsonObject groups = new JsonObject();
    for (Counters.Group group : counters) {
      JsonObject values = new JsonObject();
      group.forEach(counter -> values.addProperty(counter.getName(), counter.getValue()));
      groups.add(group.getName(), values);
    }
    progressReport.add("counters", groups);
    progressReport.addProperty("percent", Math.round(100 * progress));
    progressReport.addProperty("outputBytes", Math.max(0, outputBytes));
    progressReport.addProperty("pulse", ++pulse);
    publish();
  }

  /**
   * Asks the JobTracker for permission to commit, and waits for it. If another attempt commits
   * instead, this attempt is killed while it waits.
   */
  public void awaitCommitPermission() throws IOException, InterruptedException {
    synchronized (this) {
      progressReport.addProperty("wantsCommit", true);
      publish();
    }
    while (!readBriefings()) {
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  /** Returns the outputs of the maps that have ended since the last call. */
  synchronized List<Input> newInputs() throws IOException {
    readBriefings();
    List<Input> taken = new ArrayList<>(inputs);
    inputs.clear();
    return taken;
  }

  /**
   * Reports that a map's output cannot be fetched, which makes the JobTracker run the map again.
   */
  synchronized void reportLost(Input input) throws IOException {
    lostInputs.add(input.folder);
    publish();
  }

  private synchronized boolean readBriefings() throws IOException {
    for (JsonObject briefing : briefings.next()) {
      mayCommit |= briefing.get("mayCommit").getAsBoolean();
      Collections.addAll(inputs, new Gson().fromJson(briefing.get("inputs"), Input[].class));
    }
    return mayCommit;
  }

  private void publish() throws IOException {
    Files.move(
        Files.write(folder.resolve("news.part"), progressReport.toString().getBytes(UTF_8)),
        folder.resolve("news"),
        StandardCopyOption.ATOMIC_MOVE);
  }
}
