package dev.headway.api.schedule;

import dev.headway.api.json.Description;
import java.util.List;

/** The logical times that a backfill would run. */
public record BackfillPlan(
    @Description("The logical times, in the order of their runs.") List<String> times,
    @Description(
            "The times whose runs could not start now. Runs start in order, so later ones wait too.")
        List<BackfillWait> waiting) {}
