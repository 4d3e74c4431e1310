package dev.headway.internal.log;

/**
 * Part of a log. Logs only grow, so the next page starts at {@code offset + length}.
 *
 * @param length how many bytes of the log {@code text} covers; no character is split
 * @param size the current size of the whole log
 */
public record LogPage(long offset, int length, String text, long size) {}
