package dev.headway.internal.worker;

import dev.headway.core.task.Plan;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt that plans, or that is part of a plan, has to say. Like the rest of a heartbeat
 * it is a state, and is repeated.
 *
 * @param heard the stamp of the last {@link Briefing} that it has had, or 0
 * @param proposals the plans that no briefing has mentioned yet, by their numbers
 * @param withdrawn the numbers of the plans that it wants killed
 * @param pulse changes whenever it makes progress
 * @param lostInputs the folders of the inputs that it could not read
 * @param outputBytes how much it has left for the next stage
 * @param outputUrl where other workers can read that
 */
public record TaskSignals(
    long heard,
    Map<Integer, Plan> proposals,
    Set<Integer> withdrawn,
    long pulse,
    boolean wantsCommit,
    Set<String> lostInputs,
    long outputBytes,
    @Nullable String outputUrl) {}
