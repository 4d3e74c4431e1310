package dev.headway.project.archive;

import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The single folder that contains a whole Flow 2.0 project, as when the folder itself was zipped.
 * The project's paths may be relative to this folder, as its author tested them, or to the root of
 * the zip, as in Azkaban.
 *
 * <p>Unpacking every file at both locations would show each file twice to a job that searches its
 * directory, and a link to the folder itself would make some programs loop. So the paths that the
 * project mentions decide the working directory, and only a project that uses both kinds of path
 * gets both copies.
 */
public final class TopFolder {
  private static final String NAME = "[^\\s/'\"`,;:=()\\[\\]{}<>|&\\\\]";

  /**
   * Matches the start of a relative path: not inside a longer name, and not after any folder other
   * than "." or a variable such as $PWD.
   */
  private static final String PATH_START =
      "(?:(?<!%1$s|/)(?:\\./|\\$\\w++/)?|[})]/)".formatted(NAME);

  private static final Pattern END_OF_WORD = Pattern.compile("(?!" + NAME + ")");
  private static final Pattern FIRST_PART = Pattern.compile(PATH_START + "(" + NAME + "++)");

  private final String name;
  private final ProjectText text;

  /** The names directly in the folder, by their first word. */
  private final Map<String, Set<String>> entries;

  public TopFolder(String name, ProjectArchive archive) {
    this.name = name;
    this.text = new ProjectText(archive);
    this.entries =
        archive.files().stream()
            .map(ArchiveEntry::path)
            .filter(path -> path.startsWith(name + "/"))
            .map(path -> path.substring(name.length() + 1).split("/", 2)[0])
            .distinct()
            .collect(
                Collectors.groupingBy(entry -> END_OF_WORD.split(entry, 2)[0], Collectors.toSet()));
  }

  public String name() {
    return name;
  }

  /**
   * Returns where jobs run: in this folder, unless the project has paths relative to the root of
   * the zip.
   */
  public String workingDirectory() {
    return hasPathsFromAbove() || mayNameItself() ? "" : name;
  }

  /**
   * Whether jobs run at the root of the zip, but also refer to files as if they ran inside this
   * folder.
   */
  public boolean hasPathsOfBothKinds() {
    if (!hasPathsFromAbove()) {
      return mayNameItself();
    }
    return text.texts().stream()
        .anyMatch(
            content ->
                FIRST_PART
                    .matcher(content)
                    .results()
                    .anyMatch(part -> isFromInside(part, content)));
  }

  /**
   * Whether a program may join the folder's name to a path, or import from the folder as a package.
   */
  private boolean mayNameItself() {
    return !entries.containsKey(name)
        && text.has(
            Pattern.compile(
                "[(,=/]\\h*+['\"]%1$s['\"]|(?:-m|from|import)\\h++%1$s\\b[. ]"
                    .formatted(Pattern.quote(name))));
  }

  /** Whether a job may copy or move the folder's files over those in the root. */
  public boolean isCopiedByJobs() {
    return text.has(
        Pattern.compile("\\b(?:cp|mv|rsync|copy\\w*+|move)\\b.{0,200}" + Pattern.quote(name)));
  }

  /**
   * Whether a word is a path relative to this folder. A word such as "data" may be prose, so it
   * counts only with a suffix, a slash or a file command before it.
   */
  private boolean isFromInside(MatchResult part, String content) {
    String word = part.group(1);
    return isGlob(word)
        || (!word.equals(name)
            && entries.getOrDefault(word, Set.of()).stream()
                .filter(entry -> content.startsWith(entry, part.start(1)))
                .anyMatch(
                    entry ->
                        entry.contains(".")
                            || part.start() < part.start(1)
                            || content.startsWith("/", part.start(1) + entry.length())
                            || isUsedAsFolder(content, part.start())));
  }

  private boolean isGlob(String part) {
    return part.startsWith("*.")
        && entries.keySet().stream().anyMatch(entry -> entry.endsWith(part.substring(1)));
  }

  private boolean hasPathsFromAbove() {
    Pattern use =
        Pattern.compile(PATH_START + Pattern.quote(name) + "(?:/(%s*+)|(?!%1$s))".formatted(NAME));
    for (String content : text.texts()) {
      Matcher path = use.matcher(content);
      while (path.find()) {
        if (isThisFolder(path, content)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isThisFolder(Matcher path, String content) {
    String next = path.group(1);
    if (next != null && entries.containsKey(next)) {
      return true;
    }
    if (entries.containsKey(name)) {
      // The folder has a subfolder of the same name, such as a Python package, which is more likely
      // what the path means.
      return false;
    }
    return next != null
        ? next.isEmpty() || next.contains("*") || next.startsWith("$")
        : isUsedAsFolder(content, path.start());
  }

  /** A bare name could also be that of a table or a job, so the text before it decides. */
  private static boolean isUsedAsFolder(String content, int start) {
    String before = content.substring(Math.max(0, start - 200), start);
    String line = before.substring(before.lastIndexOf('\n') + 1);
    return content.startsWith("./", start)
        || line.matches(".*\\b(cd|pushd|find|ls|cp|mv|tar|zip|rsync|chdir)\\b[^;|&]*")
        || line.matches(
            "(?i).*(dir|path|base|root|home|folder)['\"]?\\s*[:=]\\s*['\"]?(\\$\\{.*)?");
  }
}
