package dev.headway.api.overview;

import dev.headway.api.json.Description;
import dev.headway.api.run.RunJson;
import java.util.List;

/** How far a run has come. */
public record RunProgress(
    RunJson run, int jobs, int endedJobs, @Description("Up to five.") List<String> runningJobs) {}
