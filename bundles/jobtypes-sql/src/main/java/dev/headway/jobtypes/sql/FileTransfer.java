package dev.headway.jobtypes.sql;

import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import dev.headway.jobtypes.kit.PropertyValues;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the properties of an export or an import. */
final class FileTransfer {
  static final String EXPORT = "sql.export";
  static final String IMPORT = "sql.import";
  static final String TABLE = "sql.table";
  static final String DELIMITER = "sql.delimiter";
  static final String NULL = "sql.null";
  static final String ENCODING = "sql.encoding";
  static final String FORMULAS = "sql.formulas";
  static final String NEEDS_TABLE = "sql.import needs sql.table, the table that gets the rows.";

  private static final Pattern FILE =
      Pattern.compile("(?is).*\\.(?:(?<parquet>parquet)|(?:csv|txt|(?<tsv>tsv))(?<gzip>\\.gz)?)");
  private static final String NAME =
      "(?:[\\p{L}_][\\p{L}\\p{N}_$]*+|\"[^\"\\\\\\p{Cntrl}]++\"|`[^`\"\\\\\\p{Cntrl}]++`)";
  private static final Pattern TABLE_NAME = Pattern.compile(NAME + "(?:\\." + NAME + "){0,3}");

  private FileTransfer() {}

  /** Returns the values for the runner, or none if the job neither exports nor imports. */
  static Map<String, String> request(TaskContext task) throws InvalidJobException {
    String key = task.property(IMPORT).isPresent() ? IMPORT : EXPORT;
    Optional<String> name = task.property(key);
    if (name.isEmpty()) {
      return Map.of();
    }
    Matcher format = format(key, name.get());
    Map<String, String> request =
        new HashMap<>(
            Map.of(
                key.substring("sql.".length()),
                name.get(),
                "parquet",
                String.valueOf(format.group("parquet") != null),
                "gzip",
                String.valueOf(format.group("gzip") != null),
                "delimiter",
                delimiter(
                    task.properties().getOrDefault(DELIMITER, "").equals("\t")
                        ? "tab"
                        : task.property(DELIMITER)
                            .orElse(format.group("tsv") != null ? "tab" : ",")),
                "encoding",
                key.equals(IMPORT) ? encoding(task.property(ENCODING).orElse("UTF-8")) : "UTF-8"));
    if (task.properties().containsKey(NULL)) {
      request.put(
          "null", nullText(task.required(NULL).strip(), requireNonNull(request.get("delimiter"))));
    }
    if (task.property(FORMULAS).isPresent()) {
      request.put("formulas", formulas(task.required(FORMULAS).strip()));
    }
    if (key.equals(IMPORT)) {
      if (format.group("parquet") == null || !isFolder(task, name.get())) {
        PropertyValues.file(task, key, name.get());
      }
      request.put(
          "table",
          table(task.property(TABLE).orElseThrow(() -> new InvalidJobException(NEEDS_TABLE))));
    } else if (isFolder(task, name.get())) {
      throw new InvalidJobException(
          "sql.export names %s, which is a folder.".formatted(name.get()));
    }
    return request;
  }

  private static boolean isFolder(TaskContext task, String name) {
    return Files.isDirectory(task.workingDirectory().resolve(name.replace('\0', ' ')));
  }

  static Matcher format(String key, String name) throws InvalidJobException {
    Matcher format = FILE.matcher(name);
    if (!format.matches() || name.contains("://")) {
      throw new InvalidJobException(
          "'%s' is '%s'. Name a local file that ends in .csv, .tsv, .csv.gz, .tsv.gz or .parquet."
              .formatted(key, name));
    }
    return format;
  }

  /** The name becomes part of a statement, so it must be nothing but a name. */
  static String table(String name) throws InvalidJobException {
    if (!TABLE_NAME.matcher(name).matches()) {
      throw new InvalidJobException(
          "sql.table is '%s', which is not a table's name. Write it as in SQL, such as sales.orders or \"Order lines\"."
              .formatted(name));
    }
    return name;
  }

  static String delimiter(String text) throws InvalidJobException {
    if (!text.matches("(?i)tab|\\\\t|[\\p{Punct}&&[^\"#.\\\\]]")) {
      throw new InvalidJobException(
          "sql.delimiter is '%s'. Write one punctuation mark, such as ; or |, or the word tab."
              .formatted(text));
    }
    return text.length() == 1 ? text : "\t";
  }

  private static String nullText(String text, String delimiter) throws InvalidJobException {
    if (text.contains(delimiter) || !text.matches("[^\"#\\p{Cntrl}]*")) {
      throw new InvalidJobException(
          "sql.null cannot contain a quote, a #, a line end or the delimiter.");
    }
    return text;
  }

  static String formulas(String text) throws InvalidJobException {
    if (!text.matches("(?i)refuse|escape|keep")) {
      throw new InvalidJobException(
          "sql.formulas is '%s'. Write refuse, escape or keep.".formatted(text));
    }
    return text.toUpperCase(Locale.ROOT);
  }

  static String encoding(String name) throws InvalidJobException {
    try {
      return Charset.forName(name).name();
    } catch (IllegalArgumentException e) {
      throw new InvalidJobException(
          "sql.encoding is '%s'. Name an encoding such as UTF-8, windows-1252 or UTF-16."
              .formatted(name));
    }
  }
}
