package dev.headway.internal.s3;

import dev.headway.core.RefusedException;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A pattern of objects. It is matched one segment at a time, like a pattern of files, so that only
 * the folders that can match are listed.
 */
public final class ObjectGlob {
  /** The job property that may hold such a pattern, and the one that may name its connection. */
  public static final String FOREACH_KEY = "headway.foreach.glob";

  public static final String FOREACH_CONNECTION_KEY = "headway.foreach.connection";

  private static final Pattern LITERAL_START = Pattern.compile("[^*?\\[{\\\\]*+");

  /** A request lists up to 1,000 keys. */
  private static final int MAX_REQUESTS = 10_000;

  private final ObjectPath pattern;
  private final List<String> segments;

  private ObjectGlob(ObjectPath pattern) {
    this.pattern = pattern;
    this.segments = List.of(pattern.key().split("/"));
  }

  /** Refuses a URL that is not such a pattern. */
  public static ObjectGlob of(String url) {
    try {
      ObjectGlob glob =
          new ObjectGlob(
              ObjectPath.parse(url)
                  .filter(path -> path.key().matches("[^/].*"))
                  .orElseThrow(() -> malformed(url)));
      glob.segments.forEach(ObjectGlob::matcherOf);
      return glob;
    } catch (PatternSyntaxException e) {
      throw malformed(url);
    }
  }

  private static RefusedException malformed(String url) {
    return RefusedException.invalid(
        "'%s' is not a pattern of objects, such as s3://bucket/orders/*.csv.".formatted(url));
  }

  private static PathMatcher matcherOf(String segment) {
    return FileSystems.getDefault().getPathMatcher("glob:" + segment);
  }

  public ObjectPath pattern() {
    return pattern;
  }

  /**
   * Returns the URLs of up to {@code max} matching objects and folders, sorted. As in a shell, a
   * wildcard matches no leading dot.
   */
  public List<String> matches(ObjectStore store, int max) throws IOException {
    Search search = new Search(store, max);
    search.descend("", 0);
    return List.copyOf(search.found);
  }

  private final class Search {
    final SortedSet<String> found = new TreeSet<>();
    private final ObjectStore store;
    private final int max;
    private int requests;

    Search(ObjectStore store, int max) {
      this.store = store;
      this.max = max;
    }

    void descend(String folder, int depth) throws IOException {
      String segment = segments.get(depth);
      String literal = LITERAL_START.matcher(segment).results().findFirst().orElseThrow().group();
      boolean isLast = depth == segments.size() - 1;
      if (!isLast && literal.equals(segment)) {
        descend(folder + segment + "/", depth + 1);
        return;
      }
      PathMatcher matcher = matcherOf(segment);
      Optional<String> next = Optional.empty();
      do {
        if (++requests > MAX_REQUESTS) {
          throw new IOException(
              "Matching %s takes more than 10,000 listings. Narrow the pattern."
                  .formatted(pattern));
        }
        ObjectStore.Page page =
            store.list(new ObjectPath(pattern.bucket(), folder + literal), next);
        for (String key : page.keys()) {
          boolean isFolder = key.endsWith("/");
          // Some tools mark a folder with an empty object that has the folder's own key.
          String name = key.substring(folder.length()).replaceFirst("/$", "");
          if (found.size() < max
              && !name.isEmpty()
              && (segment.startsWith(".") || !name.startsWith("."))
              && matcher.matches(Path.of(name.replace('\0', ' ')))) {
            if (isLast && (isFolder || !pattern.key().endsWith("/"))) {
              found.add(new ObjectPath(pattern.bucket(), folder + name).toString());
            } else if (!isLast && isFolder) {
              descend(key, depth + 1);
            }
          }
        }
        next = page.next();
      } while (next.isPresent() && found.size() < max);
    }
  }
}
