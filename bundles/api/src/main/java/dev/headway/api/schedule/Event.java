package dev.headway.api.schedule;

import java.util.Optional;

/** An event to post. */
public record Event(Optional<String> payload) {}
