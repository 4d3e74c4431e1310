package dev.headway.cli.init;

import dev.headway.core.RefusedException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** The name of a new job type, from which the names of its bundle and its class can be made. */
record JobTypeName(String value) {
  private static final Pattern VALID = Pattern.compile("[A-Za-z][A-Za-z0-9_-]{0,63}");
  private static final Pattern WORD_START = Pattern.compile("(?:^|[_-]+)(.?)");

  static JobTypeName of(String given) {
    if (!VALID.matcher(given).matches()) {
      throw RefusedException.invalid(
          "'%s' cannot name a job type. Use up to 64 letters, digits, - and _, starting with a letter."
              .formatted(given));
    }
    return new JobTypeName(given);
  }

  /** Takes the words of a folder's name, without accents and without a leading "jobtype". */
  static JobTypeName ofFolder(Path folder) {
    String given = Objects.toString(folder.getFileName(), "");
    String name =
        Normalizer.normalize(given, Normalizer.Form.NFKD)
            .replaceAll("\\p{M}", "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "-")
            .replaceAll("^-?(job-?types?-)?[0-9-]*|-$", "");
    if (!VALID.matcher(name).matches()) {
      throw RefusedException.invalid(
          "No name for the job type can be made from '%s'. Give one with --name.".formatted(given));
    }
    return new JobTypeName(name);
  }

  String className() {
    return WORD_START.matcher(value).replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT))
        + "JobType";
  }
}
