package dev.headway.jobtypes.kit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The keys {@code command}, {@code command.1}, {@code command.2} and so on of one job.
 *
 * @param inOrder the keys whose commands run, which end at the first missing number
 * @param unreachable the numbered keys whose commands do not run, such as those after a gap
 */
public record CommandKeys(List<String> inOrder, List<String> unreachable) {
  public static final String FIRST = "command";

  private static final Pattern NUMBERED = Pattern.compile("command\\.\\d+");

  public static CommandKeys among(Set<String> keys) {
    List<String> inOrder = new ArrayList<>(List.of(FIRST));
    while (keys.contains(FIRST + "." + inOrder.size())) {
      inOrder.add(FIRST + "." + inOrder.size());
    }
    List<String> unreachable = new ArrayList<>();
    for (String key : keys) {
      if (key.startsWith(FIRST) && !inOrder.contains(key) && NUMBERED.matcher(key).matches()) {
        unreachable.add(key);
      }
    }
    Collections.sort(unreachable);
    return new CommandKeys(inOrder, unreachable);
  }

  public String gapWarning(String key) {
    return "'%s' does not run: commands are numbered from 1 with no gaps, and there is no '%s.%d'."
        .formatted(key, FIRST, inOrder.size());
  }
}
