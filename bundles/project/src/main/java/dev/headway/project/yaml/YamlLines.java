package dev.headway.project.yaml;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.project.archive.SourceFile;
import dev.headway.project.finding.Findings;
import dev.headway.project.text.MessageText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.Mark;

/**
 * Scans a file's lines before it is parsed. It finds artefacts of pasting, such as code fences and
 * Unicode spaces, which the parser would report far from their cause or accept as text. It also
 * records the comments.
 */
final class YamlLines {
  private static final Pattern FENCE = Pattern.compile("^\\h*+(```|~~~)");

  /**
   * Matches a Unicode space in the indentation, after the dash of a list item, or beside the colon
   * of a key.
   */
  private static final Pattern UNICODE_SPACE =
      Pattern.compile(
          "^[ \\t-]*+(?:[\\w.-]++ *+:?+)?+([\\u00A0\\u2000-\\u200B\\u202F\\u2060\\u3000\\uFEFF])");

  private static final Pattern KEY_OR_ITEM =
      Pattern.compile("^[\\h\\p{Cf}]*+(-|#|$|[\\w.-]++[\\h\\p{Cf}]*+:)");
  private static final Pattern OPENS_BLOCK =
      Pattern.compile("^([ -]*+).*: ++(?:[&!]\\S++ ++)?[|>][-+\\d]{0,2}+ *+(?:#.*)?$");
  private static final int NOT_IN_A_BLOCK = Integer.MAX_VALUE;
  private static final int MAX_COMMENTS = 100_000;

  private final Map<Integer, String> linesWithComments = new HashMap<>();

  /** Returns false, and reports an error, if parsing the file would only give misleading errors. */
  boolean scan(Reader text, SourceFile file, Findings findings) throws IOException {
    BufferedReader lines = new BufferedReader(text);
    int keyOfBlock = NOT_IN_A_BLOCK;
    int number = 0;
    try {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        number++;
        if (line.isEmpty() || (keyOfBlock != NOT_IN_A_BLOCK && isInBlock(line, keyOfBlock))) {
          continue;
        }
        if (!checkLine(line, file, number, findings)) {
          return false;
        }
        if (line.contains(" #") && linesWithComments.size() < MAX_COMMENTS) {
          linesWithComments.put(number - 1, line);
        }
        Matcher block = line.contains("|") || line.contains(">") ? OPENS_BLOCK.matcher(line) : null;
        keyOfBlock = block != null && block.matches() ? block.end(1) : NOT_IN_A_BLOCK;
      }
    } catch (CharacterCodingException reportedByTheParser) {
      return true;
    }
    return true;
  }

  /** The comment that starts right after a value, with its '#'; or else the empty string. */
  String commentAfter(Mark end) {
    String line = linesWithComments.get(end.getLine());
    if (line == null || end.getColumn() > line.codePointCount(0, line.length())) {
      return "";
    }
    String rest = line.substring(line.offsetByCodePoints(0, end.getColumn())).strip();
    return rest.startsWith("#") ? rest : "";
  }

  /** The content of a block scalar is text, whatever it looks like, so it is not checked. */
  private static boolean isInBlock(String line, int columnOfKey) {
    return line.chars().limit(columnOfKey + 1L).allMatch(character -> character == ' ');
  }

  private static boolean checkLine(String line, SourceFile file, int number, Findings findings) {
    if ((line.contains("```") || line.contains("~~~")) && FENCE.matcher(line).find()) {
      findings.error(
          file.line(number),
          "The line is a Markdown code fence, which is not YAML. Remove the fences, and any text"
              + " outside them.");
      return false;
    }
    Matcher space = MessageText.hasInvisible(line) ? UNICODE_SPACE.matcher(line) : null;
    if (space != null && space.find() && KEY_OR_ITEM.matcher(line).find()) {
      findings.error(
          file.line(number),
          "The line has %s, which YAML does not read as a space. Replace each one in the file with a space."
              .formatted(quote(space.group(1))));
      return false;
    }
    return true;
  }
}
