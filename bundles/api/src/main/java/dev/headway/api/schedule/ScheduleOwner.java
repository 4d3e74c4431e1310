package dev.headway.api.schedule;

import dev.headway.api.json.Description;

/** The user as whom a schedule's runs are to be started. */
public record ScheduleOwner(
    @Description("The new owner, who must have the right that the schedule needs.") String user) {}
