package dev.headway.project.finding;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.project.limit.StepBudget;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Suggests the name that a misspelt name was probably meant to be. */
public final class SpellingSuggester {
  private static final int MAX_NAME_LENGTH = 100;

  private final StepBudget budget = new StepBudget(20_000_000);

  /** A sentence to append to a message, with a space before it; empty if nothing is close. */
  public String suggestion(String written, Iterable<String> names) {
    return nearest(written, names).map(name -> " Did you mean " + quote(name) + "?").orElse("");
  }

  /** The closest of the names, ignoring case. Of equally close ones, the first in sort order. */
  public Optional<String> nearest(String written, Iterable<String> names) {
    if (written.length() > MAX_NAME_LENGTH) {
      return Optional.empty();
    }
    // This turns the full-width letters of an East Asian keyboard into plain ones.
    String wanted = Normalizer.normalize(written, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    int fewestEdits = Math.min(3, (wanted.length() + 2) / 4);
    DamerauLevenshteinDistance distance = new DamerauLevenshteinDistance(fewestEdits);
    String best = null;
    for (String name : names) {
      budget.spend(1);
      if (budget.isExhausted()) {
        break;
      }
      if (Math.abs(name.length() - wanted.length()) > fewestEdits || name.equals(written)) {
        continue;
      }
      budget.spend(name.length());
      int edits = distance.apply(wanted, name.toLowerCase(Locale.ROOT));
      boolean winsTie = edits == fewestEdits && (best == null || name.compareTo(best) < 0);
      if (edits >= 0 && (edits < fewestEdits || winsTie)) {
        best = name;
        fewestEdits = edits;
      }
    }
    return Optional.ofNullable(best);
  }
}
