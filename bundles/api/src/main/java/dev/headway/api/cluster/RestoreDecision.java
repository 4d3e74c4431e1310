package dev.headway.api.cluster;

import dev.headway.api.json.Description;
import java.util.List;
import java.util.Optional;

/** Which of the work in doubt a decision applies to. */
public record RestoreDecision(
    @Description("By their ids. The server stays held.") Optional<List<String>> items,
    @Description("True for all that is undecided. That ends the hold.") Optional<Boolean> all) {}
