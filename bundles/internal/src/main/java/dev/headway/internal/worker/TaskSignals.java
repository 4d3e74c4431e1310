package dev.headway.internal.worker;

import com.google.gson.annotations.SerializedName;
import dev.headway.core.task.Plan;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt that creates plans, or that runs a task of a plan, reports to the JobTracker.
 * Like the rest of a heartbeat it is state, so it is repeated in each heartbeat.
 *
 * @param lastBriefingStamp the stamp of the last {@link Briefing} that the attempt received, or 0
 * @param proposals the plans that no briefing has mentioned yet, by their numbers
 * @param withdrawn the numbers of the plans that it wants killed
 * @param progressStamp changes whenever the attempt makes progress
 * @param lostInputs the folders of the inputs that it could not read
 * @param outputBytes the size of its output for the next stage
 * @param outputUrl where other workers can read that output
 */
public record TaskSignals(
    @SerializedName("heard") long lastBriefingStamp,
    Map<Integer, Plan> proposals,
    Set<Integer> withdrawn,
    @SerializedName("pulse") long progressStamp,
    boolean wantsCommit,
    Set<String> lostInputs,
    long outputBytes,
    @Nullable String outputUrl) {}
