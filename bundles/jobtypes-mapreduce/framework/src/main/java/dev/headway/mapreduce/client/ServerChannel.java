package dev.headway.mapreduce.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The channel for a driver that runs outside Headway, which uses the HTTP API. Each MapReduce job
 * becomes a run of a flow with a single job. This class creates the project and the flow on first
 * use.
 */
final class ServerChannel implements JobTrackerChannel {
  private static final Logger LOG = LoggerFactory.getLogger(ServerChannel.class);
  private static final String JOB_ID_PREFIX = "headway";
  private static final String FLOW = "mapreduce";
  private static final String PROJECT = "mapreduce.headway.project";

  private final HeadwayApiClient api;
  private String lastWaitReason = "";

  ServerChannel(Configuration settings) {
    this.api =
        new HeadwayApiClient(
            settings.getTrimmed(
                "mapreduce.headway.url",
                System.getenv().getOrDefault("HEADWAY_URL", "http://127.0.0.1:8081")));
  }

  @Override
  public boolean isWatched() {
    return false;
  }

  @Override
  public JobID submit(Path parcel, JobConf job, boolean needsThisMachine)
      throws IOException, InterruptedException {
    String project =
        ensureProject(
            job.getTrimmed(
                PROJECT,
                "hadoop-" + api.get("/me").get("name").getAsString().replaceAll("[^\\w-]", "_")));
    Map<String, String> parameters = new HashMap<>();
    parameters.put("headway.spread", "true");
    parameters.put("headway.queue", job.getQueueName());
    if (needsThisMachine) {
      parameters.put("headway.host", hostOfLocalWorker());
    }
    try (InputStream zip = Files.newInputStream(parcel)) {
      parameters.put(
          "headway.plan",
          api.post(project + "/parcels", zip, Files.size(parcel)).get("hash").getAsString());
    }
    Map<String, Object> options = new HashMap<>();
    options.put("concurrency", "ignore");
    options.put("parameters", parameters);
    return new JobID(
        JOB_ID_PREFIX,
        api.post(project + "/flows/" + FLOW + "/runs", options).get("id").getAsInt());
  }

  /**
   * Creates the project and its flow if necessary, and returns the project's API path. A project
   * that already has a version is not changed.
   */
  private String ensureProject(String name) throws IOException, InterruptedException {
    String path = "/projects/" + URLEncoder.encode(name, "UTF-8");
    Optional<JsonObject> project = api.find(path);
    if (!project.isPresent()) {
      Map<String, String> draft = new HashMap<>();
      draft.put("name", name);
      draft.put("description", "MapReduce jobs from Hadoop's own client.");
      try {
        api.post("/projects", draft);
      } catch (HeadwayApiClient.HttpErrorException refusal) {
        // A conflict means that another client has just created the project.
        if (refusal.status != HttpURLConnection.HTTP_CONFLICT) {
          throw new IOException(
              "The project "
                  + name
                  + " cannot be made. "
                  + refusal.getMessage()
                  + " "
                  + PROJECT
                  + " names another.");
        }
      }
    }
    if (!project.isPresent() || project.get().get("version").getAsInt() == 0) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
        zip.putNextEntry(new ZipEntry(FLOW + ".job"));
        zip.write("type=mapreduce\nheadway.idempotent=true\n".getBytes(UTF_8));
      }
      api.post(path + "/versions", new ByteArrayInputStream(bytes.toByteArray()), bytes.size());
    }
    return path;
  }

  private String hostOfLocalWorker() throws IOException, InterruptedException {
    String own = InetAddress.getLocalHost().getHostName();
    return api.list("/workers").stream()
        .filter(worker -> !worker.has("note"))
        .map(worker -> worker.get("host").getAsString())
        .filter(host -> host.split("\\.", 2)[0].equalsIgnoreCase(own.split("\\.", 2)[0]))
        .findFirst()
        .orElseThrow(
            () ->
                new IOException(
                    "The job uses local files, and "
                        + own
                        + " has no worker that takes runs. If all workers have those paths, list them in "
                        + MapReducePlanBuilder.SHARED_PATHS_KEY
                        + "."));
  }

  private static String runPath(JobID id) {
    return "/runs/" + id.getId();
  }

  @Override
  public Optional<MapReduceJobState> findState(JobID id) throws IOException, InterruptedException {
    Optional<JsonObject> found =
        id.getJtIdentifier().equals(JOB_ID_PREFIX) ? api.find(runPath(id)) : Optional.empty();
    if (!found.isPresent() || !found.get().get("flow").getAsString().equals(FLOW)) {
      return Optional.empty();
    }
    JsonObject run = found.get();
    JsonObject job = run.getAsJsonArray("nodes").get(0).getAsJsonObject();
    List<JsonObject> plans = api.list(runPath(id) + "/jobs/" + FLOW + "/plans");
    MapReduceJobState state =
        plans.isEmpty()
            ? new MapReduceJobState()
            : MapReduceJobState.of(plans.get(plans.size() - 1));
    state.user = run.get("submitUser").getAsString();
    state.startTime = Instant.parse(run.get("submitTime").getAsString()).toEpochMilli();
    String reason = job.has("reason") ? job.get("reason").getAsString() : "";
    if (run.has("endTime")) {
      state.status = run.get("status").getAsString();
      state.reason = reason;
    } else if (state.hasEnded() && state.state() != JobStatus.State.SUCCEEDED) {
      // The run has not ended, so the job may still be planned again, as happens when the planner's
      // worker is lost.
      state.status = "RUNNING";
    } else if (plans.isEmpty()
        && !reason.isEmpty()
        && !reason.equals(lastWaitReason)
        && System.currentTimeMillis() - state.startTime > 3000) {
      lastWaitReason = reason;
      LOG.warn(reason);
    }
    return Optional.of(state);
  }

  @Override
  public void kill(JobID id) throws IOException {
    api.post(runPath(id) + "/kill", Collections.emptyMap());
  }

  @Override
  public List<JobID> list() throws IOException, InterruptedException {
    // List all the runs that have not ended, and the most recent page of all runs.
    List<JsonObject> runs =
        api.list(
            "/runs?flow=" + FLOW + "&status=PREPARING,RUNNING,PAUSED,KILLING,FAILED_FINISHING");
    api.get("/runs?flow=" + FLOW)
        .getAsJsonArray("items")
        .forEach(run -> runs.add(run.getAsJsonObject()));
    return runs.stream()
        .map(run -> new JobID(JOB_ID_PREFIX, run.get("id").getAsInt()))
        .distinct()
        .collect(Collectors.toList());
  }

  @Override
  public List<JsonObject> tasks(JobID id) throws IOException, InterruptedException {
    return api.list(runPath(id) + "/jobs/" + FLOW + "/tasks");
  }
}
