package dev.headway.tasktracker.confinement;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The words to put before a command. If they fail, it does not run.
 *
 * @param listed the folders of which it can reach only what they held when it started, with the
 *     times of their last changes
 */
public record Wrapper(List<String> words, Map<Path, Long> listed) {
  public static Wrapper of(List<String> words) {
    return new Wrapper(words, Map.of());
  }

  /** False once a file may have been made that the command would be kept from. */
  public boolean isCurrent() {
    return listed.entrySet().stream()
        .allMatch(folder -> folder.getKey().toFile().lastModified() == folder.getValue());
  }
}
