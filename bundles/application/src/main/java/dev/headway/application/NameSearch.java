package dev.headway.application;

import java.util.Locale;
import java.util.stream.Stream;

/** Matches names against what a person has typed. */
public final class NameSearch {
  private NameSearch() {}

  /** Whether each word of the search is somewhere in the text, in any case. */
  public static boolean contains(String text, String search) {
    String lowerCase = text.toLowerCase(Locale.ROOT);
    return Stream.of(search.toLowerCase(Locale.ROOT).split("\\s+")).allMatch(lowerCase::contains);
  }
}
