package dev.headway.api.cluster;

import dev.headway.api.json.Description;
import java.util.List;
import java.util.Optional;

/** Which of the work in doubt a decision applies to. */
public record RestoreDecision(
    @Description("The ids of the items to decide. The server stays held.")
        Optional<List<String>> items,
    @Description("True to decide all undecided items, which ends the hold.")
        Optional<Boolean> all) {}
