package dev.headway.internal.store;

import java.util.List;

/** A plan as the store holds it, with the attempts at its tasks. */
public record StoredPlan(PlanRecord plan, List<AttemptRecord> attempts) {}
