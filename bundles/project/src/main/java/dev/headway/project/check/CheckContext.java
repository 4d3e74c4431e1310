package dev.headway.project.check;

import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.project.archive.ProjectArchive;
import dev.headway.project.keys.KeyUsage;
import java.util.Collection;
import java.util.Set;

/**
 * What the checks know about a project and its site, besides the definition.
 *
 * @param topFolder the one folder that holds everything, or else the empty string
 * @param definedKeys keys that get a value from outside the project
 */
public record CheckContext(
    ProjectArchive archive,
    String topFolder,
    KeyUsage usage,
    Collection<JobTypeDescription> jobTypes,
    Set<String> definedKeys) {}
