package dev.headway.project.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.ignore.FastIgnoreRule;
import org.eclipse.jgit.ignore.IgnoreNode;

/** A {@code .headwayignore}: patterns in the syntax of gitignore, for the folder that it is in. */
final class IgnoreFile {
  static final String NAME = ".headwayignore";

  private final String prefix;
  private final IgnoreNode rules;

  private IgnoreFile(String prefix, IgnoreNode rules) {
    this.prefix = prefix;
    this.rules = rules;
  }

  /**
   * Reads a folder's ignore file. A file that cannot be parsed is refused, because the files that
   * it was meant to exclude would otherwise be uploaded.
   *
   * @param prefix the folder's path in the project, which is empty or ends in a slash
   */
  static Optional<IgnoreFile> in(Path folder, String prefix) throws IOException {
    Path file = folder.resolve(NAME);
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    List<String> lines = text(file, prefix + NAME).lines().toList();
    List<FastIgnoreRule> rules = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).replace('\u00A0', ' ').stripTrailing();
      line = line.endsWith("\\") ? lines.get(i) : line;
      if (!line.isBlank() && !line.startsWith("#")) {
        rules.add(rule(line, prefix + NAME + ":" + (i + 1)));
      }
    }
    return Optional.of(new IgnoreFile(prefix, new IgnoreNode(rules)));
  }

  private static String text(Path file, String name) throws IOException {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(Files.readAllBytes(file))).toString();
      if (text.indexOf('\0') >= 0) {
        throw new CharacterCodingException();
      }
      return text.replace("\uFEFF", "");
    } catch (CharacterCodingException e) {
      throw RefusedException.invalid(name + " is not in UTF-8. Save it in that encoding.");
    }
  }

  /** Refuses the forms of pattern that Git silently treats as a name that matches no file. */
  private static FastIgnoreRule rule(String line, String place) {
    if (line.matches("!?\\s.*")) {
      throw refusal(place, "starts with a space. Remove it, or put a backslash before it");
    }
    if (line.matches("!?\\.\\.?/.*")) {
      throw refusal(place, "starts with './' or '../'. Start it with '/' for this file's folder");
    }
    if (line.matches(".*[^\\\\]\\\\[\\p{L}\\p{N}._].*")) {
      throw refusal(place, "has a backslash between folders. Write '/'");
    }
    if (line.matches(".*[^\\\\]\\s#.*")) {
      throw refusal(place, "has a comment after it. Put the comment on a line of its own");
    }
    FastIgnoreRule rule = new FastIgnoreRule(line);
    if (rule.isEmpty()) {
      throw refusal(place, "cannot be read. The syntax is that of .gitignore");
    }
    return rule;
  }

  private static RefusedException refusal(String place, String fault) {
    return RefusedException.invalid("%s: The pattern %s.".formatted(place, fault));
  }

  /** Whether a path of the project is excluded. Empty if no pattern in this file matches it. */
  Optional<Boolean> ignores(String path, boolean isFolder) {
    return path.startsWith(prefix)
        ? Optional.ofNullable(rules.checkIgnored(path.substring(prefix.length()), isFolder))
        : Optional.empty();
  }
}
