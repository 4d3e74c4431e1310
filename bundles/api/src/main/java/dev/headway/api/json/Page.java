package dev.headway.api.json;

import java.util.List;
import java.util.Optional;

/**
 * Part of a list.
 *
 * @param next what to give as {@code after} for the next part; empty at the end
 */
public record Page<T>(List<T> items, Optional<String> next) {}
