package dev.headway.project.yaml;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.Finding;
import dev.headway.internal.secret.Masks;
import dev.headway.project.archive.SourceFile;
import java.nio.charset.CharacterCodingException;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.ReaderException;

/** Explains in a user's terms why a file is not valid YAML. */
final class YamlSyntaxErrors {
  private YamlSyntaxErrors() {}

  static Finding explain(YAMLException failure, SourceFile file, String text) {
    if (failure instanceof MarkedYAMLException marked && marked.getProblemMark() != null) {
      return syntax(marked, file);
    }
    if (failure instanceof ReaderException unprintable) {
      int character = unprintable.getCodePoint();
      return Finding.error(
          file.line(lineOf(text, character)),
          character == 0
              ? "The file has NUL bytes, so it is UTF-16 or not text at all. Save it as UTF-8."
              : "YAML does not allow the character "
                  + quote(Character.toString(character))
                  + ". Remove it.");
    }
    if (failure.getCause() instanceof CharacterCodingException) {
      int line = lineOf(text, '\uFFFD');
      String read = text.lines().skip(Math.max(0, line - 1)).findFirst().orElse("").strip();
      String key = read.split(":", 2)[0];
      return Finding.error(
          file.line(line),
          String.format(
              "The line has bytes that are not UTF-8, so it reads as %s. The file may be in a"
                  + " legacy encoding such as Latin-1 or GBK. Save it as UTF-8.",
              quote(Masks.isSecret(key) ? key + ": " + Masks.MASK : read)));
    }
    return Finding.error(
        file.line(1), "The file is not valid YAML. Check its indentation and quotes.");
  }

  private static Finding syntax(MarkedYAMLException failure, SourceFile file) {
    String problem = String.valueOf(failure.getProblem());
    String context = String.valueOf(failure.getContext());
    // The parser detects these errors only further on, so the start of the construct is the place
    // to fix.
    boolean unfinished =
        problem.contains("end of stream")
            || problem.contains("<stream end>")
            || context.contains("simple key");
    Mark mark =
        unfinished && failure.getContextMark() != null
            ? failure.getContextMark()
            : failure.getProblemMark();
    return Finding.error(
        file.line(mark.getLine() + 1),
        "The YAML is not valid at column %s. %s"
            .formatted((mark.getColumn() + 1), advice(problem, context)));
  }

  private static String advice(String problem, String context) {
    if (problem.contains("TAB")) {
      return "Indent with spaces, not tabs, and put no tab at the end of a line.";
    }
    if (problem.contains("mapping values are not allowed")) {
      return "Put quotes around a value that contains ': ', and line each key up with its"
          + " neighbours.";
    }
    if (context.contains("simple key")) {
      return "Write each key as 'key: value', with a space after the colon.";
    }
    if (problem.contains("escape")) {
      return "Inside double quotes, write a backslash twice, or use single quotes.";
    }
    if (context.contains("quoted scalar")) {
      return "Close the quote.";
    }
    if (context.contains("flow sequence") || context.contains("flow mapping")) {
      return "Close the '[' or '{', put commas between its items, and put quotes around"
          + " any that contain brackets.";
    }
    if (context.contains("block")) {
      return "Line this up with its neighbours. If a value starts with a quote, quote the"
          + " whole of it.";
    }
    return "Put quotes around a value that starts with punctuation such as !, &, *, @, % or `.";
  }

  private static int lineOf(String text, int character) {
    return (int) text.substring(0, text.indexOf(character) + 1).lines().count();
  }
}
