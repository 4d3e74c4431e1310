package dev.headway.internal.jobtype;

import com.google.gson.annotations.SerializedName;
import dev.headway.core.jobtype.Command;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to stop what an attempt has started on a cluster. It is stored with the attempt, because the
 * job's type may have been uninstalled by the time of a kill.
 *
 * @param onKill the job type's own commands for that
 * @param killsApplications false if the job or the site wants its applications left running
 * @param tag the tag of its applications, if they have one
 * @param environment the job's variables that say how to reach the cluster
 */
public record ExternalCleanup(
    List<Command> onKill,
    @SerializedName("killsYarn") boolean killsApplications,
    @SerializedName("yarnTag") @Nullable String tag,
    Map<String, String> environment) {}
