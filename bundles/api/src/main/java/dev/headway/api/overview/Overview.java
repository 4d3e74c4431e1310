package dev.headway.api.overview;

import dev.headway.api.json.Description;
import dev.headway.api.schedule.ScheduleJson;
import dev.headway.api.user.OwnedWork;
import java.util.List;

/** What has failed, is late, runs, waits and is due. */
public record Overview(
    @Description("The flows with a run that did not succeed in the last three days.")
        List<FailedFlow> failed,
    @Description(
            "What has broken an SLA or a deadline, or got no run in the last three days, and is not done.")
        List<Delay> late,
    List<RunProgress> running,
    @Description("Of all runs, not only those listed.") long runningCount,
    @Description("Runs, jobs and ticks.") List<Delay> waiting,
    @Description("How many runs have not begun, or are paused.") long heldCount,
    @Description("Soonest first.") List<ScheduleJson> due,
    @Description("Paused because its user is gone, or has lost the right.")
        List<OwnedWork> ownerless,
    ClusterHealth cluster) {}
