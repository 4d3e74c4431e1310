package dev.headway.internal.log;

/**
 * Part of a log. Logs only grow, so the next page starts at {@code offset + length}.
 *
 * @param length how many bytes of the log {@code text} stands for; no character is cut in two
 * @param size of the whole log, so far
 */
public record LogPage(long offset, int length, String text, long size) {}
