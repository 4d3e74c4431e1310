package dev.headway.api.schedule;

import dev.headway.api.json.Description;
import java.util.Map;

/** Something that each tick of a schedule waits for. */
public record ConditionJson(
    @Description("flow, file, event, or one that a plug-in adds.") String type,
    Map<String, String> parameters) {}
