package dev.headway.transport;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import com.google.gson.annotations.SerializedName;
import com.google.gson.reflect.TypeToken;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.internal.project.ResolvedProperty;
import dev.headway.internal.project.ResolvedPropertyAdapter;
import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.Heartbeat;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.internal.worker.JobTypeSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/**
 * The JSON format of heartbeats over HTTP. The names of the records' components are part of the
 * format.
 */
public final class WireProtocol {
  public static final String ROOT = "/worker/v1/";

  /** The header in which a standby names the leader. */
  public static final String LEADER = "Headway-Leader";

  static final String BEARER = "Bearer ";
  static final String HEARTBEAT = ROOT + "heartbeat";
  static final String PARCELS = ROOT + "parcels";
  static final String ARCHIVES = ROOT + "archives/";

  /**
   * The HTTP status with which the JobTracker says that it does not know the hash of a worker's job
   * types. The worker then sends them in full.
   */
  static final int UNKNOWN_OFFER = HttpStatus.CONFLICT_409;

  static final Gson GSON =
      new GsonBuilder()
          .disableHtmlEscaping()
          .registerTypeAdapterFactory(new CompactReportAdapter())
          .registerTypeAdapter(ResolvedProperty.class, new ResolvedPropertyAdapter())
          .registerTypeAdapter(
              Duration.class,
              (JsonSerializer<Duration>)
                  (duration, type, context) -> new JsonPrimitive(duration.toMillis()))
          .registerTypeAdapter(
              Duration.class,
              (JsonDeserializer<Duration>)
                  (json, type, context) -> Duration.ofMillis(json.getAsLong()))
          .create();

  /** The name of each action in the JSON. These names must stay the same if a class is renamed. */
  static final Map<String, Class<? extends Action>> ACTIONS =
      Map.ofEntries(
          Map.entry("Launch", Action.Launch.class),
          Map.entry("Kill", Action.Kill.class),
          Map.entry("Brief", Action.SendBriefing.class),
          Map.entry("Tidy", Action.DeletePlanFiles.class),
          Map.entry("ContinueLog", Action.ContinueLog.class),
          Map.entry("Release", Action.Release.class),
          Map.entry("Deploy", Action.Deploy.class),
          Map.entry("Retire", Action.Decommissioned.class),
          Map.entry("Confirmed", Action.Confirmed.class),
          Map.entry("Superseded", Action.Superseded.class),
          Map.entry("KillRun", Action.KillRun.class),
          Map.entry("CleanUp", Action.CleanUp.class));

  private static final Map<Class<?>, String> KINDS =
      ACTIONS.entrySet().stream().collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey));

  /**
   * A worker's job types. They would be most of each heartbeat and rarely change, so they are sent
   * once and then identified by their hash.
   */
  record JobTypeOffer(List<JobTypeDescription> types, List<JobTypeSource> sources) {
    static final JobTypeOffer NONE = new JobTypeOffer(List.of(), List.of());

    static JobTypeOffer of(Heartbeat heartbeat) {
      return new JobTypeOffer(heartbeat.jobTypes(), heartbeat.jobTypeSources());
    }

    Heartbeat into(Heartbeat heartbeat) {
      return new Heartbeat(
          requireNonNull(heartbeat.worker()),
          heartbeat.sequence(),
          heartbeat.slots(),
          types,
          sources,
          requireNonNull(heartbeat.attempts()),
          requireNonNull(heartbeat.heldRuns()),
          heartbeat.directories(),
          requireNonNull(heartbeat.resources()),
          requireNonNull(heartbeat.bundles()));
    }
  }

  /**
   * The body of a heartbeat request: the heartbeat without its job types, their hash and, if the
   * server may not know that hash, the job types themselves.
   */
  record HeartbeatRequest(Heartbeat heartbeat, String offerHash, @Nullable JobTypeOffer offer) {}

  private record NamedAction<T>(String kind, T action) {}

  private record HeartbeatResponse<T>(
      long epoch, long sequence, @SerializedName("orders") List<NamedAction<T>> actions) {}

  private WireProtocol() {}

  public static String tokenIn(@Nullable String authorization) {
    String header = requireNonNullElse(authorization, "");
    return header.startsWith(BEARER) ? header.substring(BEARER.length()) : header;
  }

  /** Gson's own StringWriter would take a lock for each token. */
  static String toJson(Object message) {
    StringBuilder json = new StringBuilder();
    GSON.toJson(message, json);
    return json.toString();
  }

  static String write(HeartbeatReply reply) {
    return toJson(
        new HeartbeatResponse<>(
            reply.epoch(),
            reply.sequence(),
            reply.actions().stream()
                .map(
                    action ->
                        new NamedAction<Object>(
                            requireNonNull(KINDS.get(action.getClass())), action))
                .toList()));
  }

  static HeartbeatReply readReply(String json) {
    HeartbeatResponse<JsonElement> answer =
        GSON.fromJson(json, new TypeToken<HeartbeatResponse<JsonElement>>() {});
    return new HeartbeatReply(
        answer.epoch(),
        answer.sequence(),
        answer.actions().stream().map(WireProtocol::read).toList());
  }

  private static Action read(NamedAction<JsonElement> namedAction) {
    Class<? extends Action> type = ACTIONS.get(namedAction.kind());
    return type == null
        ? new Action.Unknown(namedAction.kind())
        : GSON.fromJson(namedAction.action(), type);
  }
}
