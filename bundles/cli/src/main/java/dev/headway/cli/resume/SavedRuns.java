package dev.headway.cli.resume;

import com.google.gson.Gson;
import dev.headway.core.RefusedException;
import dev.headway.internal.io.Folders;
import dev.headway.internal.io.Hashes;
import dev.headway.runtime.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The folder of the home that has the last local run of each flow. Any number of commands can use
 * it at once without a lock, because a saved run appears and disappears by one rename.
 */
public final class SavedRuns {

  private static final int MAX_RUNS = 20;
  private static final Duration MAX_AGE = Duration.ofDays(30);
  private static final Duration MAX_AGE_OF_DRAFT = Duration.ofDays(1);
  private static final String RECORD = "run.json";
  private static final String DRAFT = "draft-";

  /** Matches the name of a saved run: the hashes of its project's path and its flow, and a time. */
  private static final Pattern NAME =
      Pattern.compile("(\\p{XDigit}{16}-\\p{XDigit}{16}-)(\\d{1,18})-\\w+");

  private static final Gson GSON = new Gson();

  /** A saved run, and the folder that has the files that its jobs made. */
  public record Entry(SavedRun run, Path files) {}

  private final Home home;
  private final Path root;
  private final String projectKey;

  public SavedRuns(Home home, Path project) throws IOException {
    this.home = home;
    this.root = home.folder().resolve("saved-runs");
    this.projectKey = keyOf((Files.exists(project) ? project.toRealPath() : project).toString());
  }

  private static String keyOf(String name) {
    return Hashes.of(name).substring(0, 16) + "-";
  }

  /** Returns the project's last run of the flow, or with null its last run of any flow. */
  public Optional<Entry> last(@Nullable String flow) {
    return newestFirst(projectKey + (flow == null ? "" : keyOf(flow))).stream()
        .findFirst()
        .map(
            folder ->
                new Entry(
                    read(folder)
                        .orElseThrow(
                            () ->
                                RefusedException.invalid(
                                    "The saved run in %s cannot be read. Run the whole flow again."
                                        .formatted(folder))),
                    filesIn(folder)));
  }

  private static Optional<SavedRun> read(Path folder) {
    try {
      return Optional.ofNullable(
          GSON.fromJson(Files.readString(folder.resolve(RECORD)), SavedRun.class));
    } catch (IOException | RuntimeException damaged) {
      // Gson reports a record that refuses its values with a plain RuntimeException.
      return Optional.empty();
    }
  }

  private List<Path> newestFirst(String prefix) {
    return Folders.names(root).stream()
        .filter(name -> name.startsWith(prefix) && NAME.matcher(name).matches())
        .sorted(Comparator.comparingLong(SavedRuns::timeOf).reversed())
        .map(root::resolve)
        .toList();
  }

  private static long timeOf(String name) {
    return Long.parseLong(NAME.matcher(name).replaceFirst("$2"));
  }

  static Path filesIn(Path folder) {
    return folder.resolve("files");
  }

  /** Creates a folder in which to put a run together. */
  Path newDraft() throws IOException {
    home.create();
    return Files.createTempDirectory(Files.createDirectories(root, Home.OWNER_ONLY), DRAFT);
  }

  /** Makes a draft its flow's last run, and deletes older runs until the rest are within limits. */
  void commit(Path draft, SavedRun run, long now, long maxBytes) throws IOException {
    Files.writeString(draft.resolve(RECORD), GSON.toJson(run));
    // If the clock has been set back, this run must still count as the newest.
    long time =
        newestFirst("").stream()
            .findFirst()
            .map(newest -> Math.max(now, timeOf(String.valueOf(newest.getFileName())) + 1))
            .orElse(now);
    Files.move(
        draft,
        root.resolve(
            projectKey
                + keyOf(run.flow())
                + time
                + "-"
                + String.valueOf(draft.getFileName()).substring(DRAFT.length())),
        StandardCopyOption.ATOMIC_MOVE);
    prune(now, maxBytes);
  }

  private void prune(long now, long maxBytes) throws IOException {
    Set<String> flows = new HashSet<>();
    int kept = 0;
    long bytes = 0;
    for (Path folder : newestFirst("")) {
      String name = String.valueOf(folder.getFileName());
      long size = read(folder).map(run -> run.files().bytes()).orElse(-1L);
      if (flows.add(NAME.matcher(name).replaceFirst("$1"))
          && size >= 0
          && kept < MAX_RUNS
          && bytes + size <= maxBytes
          && now - timeOf(name) < MAX_AGE.toMillis()) {
        kept++;
        bytes += size;
      } else {
        delete(folder);
      }
    }
    for (String name : Folders.names(root)) {
      if (name.startsWith(DRAFT)
          && System.currentTimeMillis() - root.resolve(name).toFile().lastModified()
              > MAX_AGE_OF_DRAFT.toMillis()) {
        Folders.deleteRecursively(root.resolve(name));
      }
    }
  }

  /** Deletes the project's last run of a flow. */
  void forget(String flow) throws IOException {
    for (Path folder : newestFirst(projectKey + keyOf(flow))) {
      delete(folder);
    }
  }

  /** The rename makes a command that is copying the files fail, instead of missing some. */
  private void delete(Path folder) throws IOException {
    Path aside = root.resolve(DRAFT + folder.getFileName());
    if (folder.toFile().renameTo(aside.toFile())) {
      Folders.deleteRecursively(aside);
    }
  }
}
