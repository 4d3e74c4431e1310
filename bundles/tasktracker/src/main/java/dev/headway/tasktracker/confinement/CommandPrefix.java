package dev.headway.tasktracker.confinement;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The arguments to put before a command in order to confine it or detach it. If the prefix fails,
 * the command does not run.
 *
 * @param listedFolders the folders in which the command can access only the entries that existed
 *     when the rules were computed, each with its modification time at that moment
 */
public record CommandPrefix(List<String> arguments, Map<Path, Long> listedFolders) {
  public static CommandPrefix of(List<String> words) {
    return new CommandPrefix(words, Map.of());
  }

  /**
   * Returns false if one of the listed folders has changed, so that it may have a new file which
   * the command could not access.
   */
  public boolean isCurrent() {
    return listedFolders.entrySet().stream()
        .allMatch(folder -> folder.getKey().toFile().lastModified() == folder.getValue());
  }
}
