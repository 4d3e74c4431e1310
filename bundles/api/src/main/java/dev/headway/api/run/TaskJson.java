package dev.headway.api.run;

import dev.headway.api.json.Description;
import dev.headway.core.run.Status;
import java.util.List;

/** A task of a plan. */
public record TaskJson(
    @Description("Within its job, from 1.") int id,
    @Description("The position of its plan among the job's, from 0.") int plan,
    String stage,
    @Description("Within its stage, from 0.") int index,
    String label,
    Status status,
    @Description("Empty if the task already succeeded in an earlier plan.")
        List<TaskAttemptJson> attempts) {}
