package dev.headway.api.overview;

import dev.headway.api.json.Description;
import dev.headway.api.run.ApprovalJson;
import dev.headway.api.schedule.ScheduleJson;
import dev.headway.api.user.OwnedWork;
import java.util.List;

/** The flows, runs and ticks that have failed, are late, are running, are waiting or are due. */
public record Overview(
    @Description("The flows with a run that did not succeed in the last three days.")
        List<FailedFlow> failed,
    @Description(
            "The jobs that wait for a person, oldest first, with those that the caller may decide before the others.")
        List<ApprovalJson> approvals,
    @Description("How many such jobs there are, including those that are not listed.")
        int approvalCount,
    @Description(
            "The unfinished runs and ticks that have broken an SLA or a deadline, or that got no run in the last three days.")
        List<Delay> late,
    @Description("The runs that are running, and the paused ones in which a job still runs.")
        List<RunProgress> running,
    @Description("How many runs are running, including those that are not listed.")
        long runningCount,
    @Description("The runs, jobs and ticks that are waiting.") List<Delay> waiting,
    @Description("How many runs have not begun, or are paused.") long heldCount,
    @Description("The schedules that tick next, soonest first.") List<ScheduleJson> due,
    @Description(
            "The schedules and backfills that are paused because their user is gone or has lost the right.")
        List<OwnedWork> ownerless,
    @Description(
            "The channels that have lost a notice or failed three times in a row, in the last three days.")
        List<FailingChannel> failingChannels,
    ClusterHealth cluster) {}
