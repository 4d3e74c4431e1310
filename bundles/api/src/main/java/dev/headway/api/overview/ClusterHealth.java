package dev.headway.api.overview;

import dev.headway.api.json.Description;
import java.util.List;

/** The capacity of the workers, and warnings about anything that prevents work from starting. */
public record ClusterHealth(
    int workers,
    int slots,
    int usedSlots,
    @Description("A sentence for each problem that prevents work from starting.")
        List<String> warnings) {}
