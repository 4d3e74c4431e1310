package dev.headway.api.overview;

import dev.headway.api.json.Description;
import dev.headway.api.run.RunJson;
import java.util.List;

/** The progress of a run. */
public record RunProgress(
    RunJson run,
    int jobs,
    int endedJobs,
    @Description("At most five are listed.") List<String> runningJobs) {}
