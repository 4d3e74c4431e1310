package dev.headway.runners.pig;

import dev.headway.runners.JobFailure;
import dev.headway.runners.Runner;
import dev.headway.runners.ScriptText;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs before Pig, and fails the job if a script or a parameter file has bytes that are not UTF-8
 * outside comments. Pig would silently read them as other characters.
 */
public final class PigScriptCheck {
  private static final String QUOTED = "'(?:[^'\\\\]++|\\\\.)*+'|\"[^\"\n]*+\"|`[^`]*+`";

  /**
   * Matches quoted text and comments. Directly after part of a path, as in {@code rmf out/*}, a
   * slash and a star are a wildcard and do not start a comment.
   */
  private static final Pattern IN_SCRIPT =
      Pattern.compile("(?s)" + QUOTED + "|(--[^\n]*+|(?<![\\w/.*}])/\\*.*?\\*/)");

  private static final Pattern IN_PARAMETER_FILE = Pattern.compile("(?s)" + QUOTED + "|(#[^\n]*+)");

  private static final Pattern OTHER_SCRIPT =
      Pattern.compile(
          "(?im)\\bimport\\s+'([^']+)'|^\\s*(?:run|exec)\\s(?:.*\\s)?([^\\s;]+);?\\s*$");

  private final Set<Path> seen = new HashSet<>();

  /**
   * The arguments are the script and its parameter files. Missing files are skipped, because Pig
   * reports them.
   */
  public static void main(String[] arguments) {
    Runner.runAndExit(() -> new PigScriptCheck().run(arguments));
  }

  void run(String... files) throws IOException, JobFailure {
    checkScript(files[0]);
    for (int i = 1; i < files.length; i++) {
      check(files[i], IN_PARAMETER_FILE);
    }
  }

  private void checkScript(String name) throws IOException, JobFailure {
    Matcher other = OTHER_SCRIPT.matcher(check(name, IN_SCRIPT));
    while (other.find()) {
      checkScript(other.group(other.group(1) == null ? 2 : 1));
    }
  }

  /**
   * Checks a file, and returns its text without comments. Returns an empty string if the file is
   * missing or was already checked.
   */
  private String check(String name, Pattern quotesAndComments) throws IOException, JobFailure {
    File file = new File(name);
    if (!file.isFile() || !seen.add(file.toPath().toRealPath())) {
      return "";
    }
    Matcher part = quotesAndComments.matcher(ScriptText.read(file.toPath()));
    StringBuffer kept = new StringBuffer();
    while (part.find()) {
      part.appendReplacement(
          kept, part.group(1) == null ? "$0" : ScriptText.blankOut(part.group(1)));
    }
    String code = part.appendTail(kept).toString();
    ScriptText.requireUtf8(name, 1, code);
    return code;
  }
}
