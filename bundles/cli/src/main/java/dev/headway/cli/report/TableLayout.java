package dev.headway.cli.report;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lays rows of text out as a table. */
public final class TableLayout {
  private TableLayout() {}

  public static List<String> align(String indent, List<List<String>> rows) {
    Map<Integer, Integer> widths = new HashMap<>();
    rows.forEach(
        row ->
            IntStream.range(0, row.size())
                .forEach(column -> widths.merge(column, row.get(column).length(), Math::max)));
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(
                        column ->
                            row.get(column)
                                + " "
                                    .repeat(
                                        widths.getOrDefault(column, 0) - row.get(column).length()))
                    .collect(Collectors.joining("  ", indent, ""))
                    .stripTrailing())
        .toList();
  }
}
