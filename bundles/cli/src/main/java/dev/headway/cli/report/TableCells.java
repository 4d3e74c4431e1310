package dev.headway.cli.report;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Formats the values of the API's records as table cells. An absent value gives an empty cell. */
public final class TableCells {
  private TableCells() {}

  public static List<String> row(Object... values) {
    return Stream.of(values).map(TableCells::text).toList();
  }

  /**
   * Formats a value. Times are in this machine's zone, and the items of a list are separated by
   * commas.
   */
  public static String text(Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.map(TableCells::text).orElse("");
    }
    if (value instanceof List<?> list) {
      return list.stream().map(TableCells::text).collect(Collectors.joining(", "));
    }
    return value instanceof Instant time
        ? DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
            .withZone(ZoneId.systemDefault())
            .format(time)
        : value.toString();
  }

  public static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
