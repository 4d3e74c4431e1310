package dev.headway.project.finding;

import static dev.headway.project.text.MessageText.count;

import dev.headway.core.project.Finding;
import dev.headway.core.project.Location;
import dev.headway.project.limit.LimitException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Collects the errors and warnings of one project. A finding that many jobs inherit is listed once,
 * and findings beyond a limit are only counted.
 */
public final class Findings {
  /** The location of a finding that does not concern any single file. */
  public static final Location PROJECT = Location.of("project");

  private static final int MAX_LISTED = 100;
  private static final int MAX_DEDUPLICATED = 200_000;

  private final SpellingSuggester spelling = new SpellingSuggester();
  private final Set<Finding> seen = new HashSet<>();
  private final List<Finding> errors = new ArrayList<>();
  private final List<Finding> warnings = new ArrayList<>();
  private long unlistedErrors;
  private long unlistedWarnings;

  public void error(Location location, String message) {
    add(Finding.error(location, message));
  }

  /** Adds an error, suggesting whichever of the names is close to what was written. */
  public void error(Location location, String message, String written, Iterable<String> names) {
    add(Finding.error(location, message), () -> spelling.suggestion(written, names));
  }

  public void warning(Location location, String message) {
    add(Finding.warning(location, message));
  }

  /** Adds a warning, suggesting whichever of the names is close to what was written. */
  public void warning(Location location, String message, String written, Iterable<String> names) {
    add(Finding.warning(location, message), () -> spelling.suggestion(written, names));
  }

  /** Adds an error for a fault that is certain, or else a warning. */
  public void report(boolean isCertain, Location location, String message) {
    add(isCertain ? Finding.error(location, message) : Finding.warning(location, message));
  }

  public void add(Finding finding) {
    add(finding, () -> "");
  }

  private void add(Finding finding, Supplier<String> suggestion) {
    boolean repeated = seen.size() < MAX_DEDUPLICATED ? !seen.add(finding) : seen.contains(finding);
    if (repeated) {
      return;
    }
    List<Finding> listed = finding.isError() ? errors : warnings;
    if (listed.size() < MAX_LISTED) {
      listed.add(
          new Finding(
              finding.severity(), finding.location(), finding.message() + suggestion.get()));
    } else if (finding.isError()) {
      unlistedErrors++;
    } else {
      unlistedWarnings++;
    }
  }

  /** Adds the reason why reading stopped, which is listed however many errors came before. */
  public void stop(LimitException refusal) {
    errors.add(refusal.finding());
  }

  public boolean hasErrors() {
    return !errors.isEmpty();
  }

  /** Returns the findings: errors first, and then by file and line. */
  public List<Finding> list() {
    List<Finding> all = new ArrayList<>(sorted(errors));
    if (unlistedErrors > 0) {
      all.add(Finding.error(PROJECT, unlisted(unlistedErrors, "error")));
    }
    all.addAll(sorted(warnings));
    if (unlistedWarnings > 0) {
      all.add(Finding.warning(PROJECT, unlisted(unlistedWarnings, "warning")));
    }
    return List.copyOf(all);
  }

  private static List<Finding> sorted(List<Finding> findings) {

    Comparator<Location> byPlace =
        Comparator.comparing(Location::file).thenComparing(Location::line);
    return findings.stream().sorted(Comparator.comparing(Finding::location, byPlace)).toList();
  }

  private static String unlisted(long number, String kind) {
    return count(number)
        + " more "
        + kind
        + (number == 1 ? " is" : "s are")
        + " not listed. Fix those above to see the rest.";
  }
}
