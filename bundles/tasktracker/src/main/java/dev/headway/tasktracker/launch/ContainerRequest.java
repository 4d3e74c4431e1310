package dev.headway.tasktracker.launch;

import org.jspecify.annotations.Nullable;

/**
 * What a job asks of its container or its Pod.
 *
 * @param image the whole name of the image, or null for the launcher's default
 * @param memory the limit in bytes, or 0 for none
 * @param milliCpus the limit in thousandths of a processor, or 0 for none
 * @param template the name of a Pod template, or null for the default
 */
public record ContainerRequest(
    @Nullable String image, long memory, long milliCpus, @Nullable String template) {}
