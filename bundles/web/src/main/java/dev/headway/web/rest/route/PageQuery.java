package dev.headway.web.rest.route;

import dev.headway.api.json.Description;
import dev.headway.api.json.Page;
import dev.headway.core.RefusedException;
import dev.headway.http.Parameters;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The query of a list that has no other parameters. */
public record PageQuery(
    @Description(PageQuery.AFTER) Optional<String> after,
    @Description(PageQuery.LIMIT) Optional<Integer> limit) {
  private static final int DEFAULT_LIMIT = 100;

  private static final int MAX_LIMIT = 1000;

  public static final String AFTER = "The value of 'next' in the previous page.";

  public static final String LIMIT =
      "How many items, from 1 to " + MAX_LIMIT + ". Default: " + DEFAULT_LIMIT + ".";

  public int size() {
    int size = limit.orElse(DEFAULT_LIMIT);
    if (size < 1 || size > MAX_LIMIT) {
      throw RefusedException.invalid("'limit' must be from 1 to %d.".formatted(MAX_LIMIT));
    }
    return size;
  }

  /**
   * Returns the cursor as an id, for a list that is ordered by id, or {@code atStart} on the first
   * page.
   */
  public long afterId(long atStart) {
    return after.map(id -> new Parameters(Map.of("after", id)).number("after")).orElse(atStart);
  }

  /**
   * Builds a page. Pass one item more than the page size, if there is one, to show that another
   * page follows.
   */
  public <T> Page<T> of(List<T> items, Function<T, Object> key) {
    return items.size() <= size()
        ? new Page<>(items, Optional.empty())
        : new Page<>(
            items.subList(0, size()), Optional.of(key.apply(items.get(size() - 1)).toString()));
  }

  /**
   * Builds a page from a whole list, ordered by name. The cursor is a name, so adding or removing
   * an item between requests does not shift the others.
   */
  public <T> Page<T> byName(Stream<T> all, Function<T, String> name) {
    Comparator<String> order =
        String.CASE_INSENSITIVE_ORDER.thenComparing(Comparator.naturalOrder());
    return of(
        all.filter(item -> after.isEmpty() || order.compare(name.apply(item), after.get()) > 0)
            .sorted(Comparator.comparing(name, order))
            .limit(size() + 1L)
            .toList(),
        name::apply);
  }
}
