package dev.headway.tasktracker.types;

import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import java.util.Map;

/**
 * The version of a job type that one attempt uses. Its bundle stays installed until {@code release}
 * is run.
 *
 * @param hash the hash of the bundle's jar, to pass to {@link JobTypeRegistry#hold} after a restart
 * @param settings the site's settings for the type
 */
public record JobTypeLease(
    JobType service,
    JobTypeDescription description,
    String version,
    String hash,
    Map<String, String> settings,
    Runnable release) {}
