package dev.headway.api.schedule;

import dev.headway.api.json.Description;
import java.util.List;

/** What a backfill would run. */
public record BackfillPlan(
    @Description("The logical times, in the order of their runs.") List<String> times,
    @Description(
            "Those that could not start at present. Runs start in order, so the ones after them wait too.")
        List<BackfillWait> waiting) {}
