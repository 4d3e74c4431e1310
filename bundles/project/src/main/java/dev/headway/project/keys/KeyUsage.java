package dev.headway.project.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.project.archive.SourceFile;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Determines which keys a project uses. A flaw in the value of an unused key does no harm, and may
 * not be a flaw at all, because a {@code .properties} file can belong to one of the project's own
 * programs.
 */
public final class KeyUsage {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\{([\\p{L}\\d_.]++)}([/_.:-][\\p{L}\\d$*])?");

  private final Collection<SourceFile> definitions;
  private final KnownKeys known;
  private final Set<String> variables = new HashSet<>();
  private final Set<String> prefixes = new HashSet<>();
  private boolean isScanned;

  public KeyUsage(Collection<SourceFile> definitions, KnownKeys known) {
    this.definitions = definitions;
    this.known = known;
  }

  /** Whether some definition has {@code ${key}}. */
  public boolean isVariable(String key) {
    scan();
    return variables.contains(key);
  }

  /** Returns every name that some definition has as {@code ${name}}. */
  public Set<String> variables() {
    scan();
    return Collections.unmodifiableSet(variables);
  }

  /** Whether the value starts a longer word, as in {@code ${key}/tmp}. */
  public boolean startsAWord(String key) {
    scan();
    return prefixes.contains(key);
  }

  public boolean isUsed(String key) {
    return known.isRead(key) || isVariable(key);
  }

  /** Scans lazily, because only a project with a suspicious key needs the result. */
  private void scan() {
    if (isScanned) {
      return;
    }
    isScanned = true;
    for (SourceFile file : definitions) {
      byte[] content = file.content();
      Matcher reference = REFERENCE.matcher(content == null ? "" : new String(content, UTF_8));
      for (int from = 0; reference.find(from); from = reference.end(1)) {
        variables.add(reference.group(1));
        if (reference.group(2) != null) {
          prefixes.add(reference.group(1));
        }
      }
    }
  }
}
