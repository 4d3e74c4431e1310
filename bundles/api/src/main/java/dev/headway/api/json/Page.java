package dev.headway.api.json;

import java.util.List;
import java.util.Optional;

/**
 * One page of a list.
 *
 * @param next the value to pass as {@code after} to get the next page; empty on the last page
 */
public record Page<T>(List<T> items, Optional<String> next) {}
