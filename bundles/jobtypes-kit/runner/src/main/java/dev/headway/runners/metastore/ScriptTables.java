package dev.headway.runners.metastore;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Guesses from a script's text which tables it uses, so that it can reserve them before it starts.
 * A name too many only makes the job wait, and a table that is missed is locked when the engine
 * gets to it.
 */
public final class ScriptTables {
  private static final String NAME = "([\\w`]++(?:\\.[\\w`]++)*+)";
  private static final String IF_EXISTS = "(?:if\\s+(?:not\\s+)?exists\\s+)?";
  private static final Pattern USE =
      pattern("^\\s*use\\s+(?:(?:database|schema|namespace)\\s+)?" + NAME);
  private static final Pattern READ = pattern("\\b(?:from|join)\\s+" + NAME);
  private static final Pattern CHANGE_ROWS =
      pattern(
          "\\b(?:insert\\s+(?:into|overwrite)(?:\\s+table)?|(?:into|truncate)\\s+table)\\s+"
              + "(?!(?:local\\s+)?directory\\b)"
              + NAME);
  private static final Pattern DEFINE =
      pattern(
          "(?:\\brename\\s+to"
              + "|^\\s*(?:create(?:\\s+or\\s+replace)?(?:\\s+external)?|drop|alter|analyze|(?:msck\\s+)?repair)"
              + "\\s+(?:table|view))\\s+"
              + IF_EXISTS
              + NAME);
  private static final Pattern TEMPORARY =
      pattern("\\btemp(?:orary)?\\s+(?:external\\s+)?(?:table|view)\\s+" + IF_EXISTS + NAME);
  private static final Pattern DROP_DATABASE =
      pattern("^\\s*drop\\s+(?:database|schema|namespace)\\s+" + IF_EXISTS + NAME);

  private final SortedMap<String, Boolean> names = new TreeMap<>();
  private final Set<String> temporary = new HashSet<>();
  private final Set<String> withChangedRows = new HashSet<>();
  private String database = "default";

  private ScriptTables() {}

  /** Takes the statements without their comments, and with their variables substituted */
  public static ScriptTables of(List<String> statements) {
    ScriptTables tables = new ScriptTables();
    statements.forEach(tables::add);
    return tables;
  }

  /** Returns databases, and tables as {@code database.table}, each with whether it is changed. */
  SortedMap<String, Boolean> names() {
    return names;
  }

  boolean changesRows(String table) {
    return withChangedRows.contains(table);
  }

  private void add(String statement) {
    find(USE, statement).forEach(name -> database = name);
    find(TEMPORARY, statement).forEach(name -> temporary.add(qualified(name)));
    find(DROP_DATABASE, statement).forEach(name -> names.put(name, true));
    find(READ, statement).forEach(name -> addTable(qualified(name), false));
    find(DEFINE, statement).forEach(name -> addTable(qualified(name), true));
    for (String name : find(CHANGE_ROWS, statement)) {
      addTable(qualified(name), true);
      withChangedRows.add(qualified(name));
    }
  }

  private void addTable(String table, boolean isChanged) {
    if (!temporary.contains(table)) {
      names.putIfAbsent(table.substring(0, table.indexOf('.')), false);
      names.merge(table, isChanged, Boolean::logicalOr);
    }
  }

  private String qualified(String name) {
    return name.contains(".")
        ? name.replaceFirst("^spark_catalog\\.(?=.*\\.)", "")
        : database + "." + name;
  }

  private static List<String> find(Pattern pattern, String statement) {
    List<String> found = new ArrayList<>();
    for (Matcher matcher = pattern.matcher(statement); matcher.find(); ) {
      found.add(matcher.group(1).replace("`", "").toLowerCase(Locale.ROOT));
    }
    return found;
  }

  private static Pattern pattern(String expression) {
    return Pattern.compile(expression, Pattern.CASE_INSENSITIVE);
  }
}
