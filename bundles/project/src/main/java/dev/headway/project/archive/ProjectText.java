package dev.headway.project.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * The text of a project's definitions and scripts, for checks that search it. It is read lazily.
 * Comment lines are omitted, and so are large files, which are assumed to be data.
 */
public final class ProjectText {
  private static final int MAX_SCRIPT_BYTES = 256 << 10;
  private static final int MAX_BYTES = 16 << 20;
  private static final Pattern DEFINITION = Pattern.compile("\\.(flow|job|properties)$");

  /** Documents and hidden folders, such as .git, mention files without using them. */
  private static final Pattern NOT_RUN =
      Pattern.compile("(?i)(^|/)(\\.|readme)|\\.(md|rst|txt|log|csv|tsv|html|iml)$");

  private static final Pattern COMMENT_LINE = Pattern.compile("(?m)^\\h*+#.*+");

  private final ProjectArchive archive;
  private @Nullable List<String> texts;

  public ProjectText(ProjectArchive archive) {
    this.archive = archive;
  }

  public boolean has(Pattern pattern) {
    return texts().stream().anyMatch(text -> pattern.matcher(text).find());
  }

  List<String> texts() {
    if (texts == null) {
      try {
        texts = read();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return texts;
  }

  private List<String> read() throws IOException {
    List<ArchiveEntry> candidates =
        archive.files().stream()
            .filter(entry -> !entry.isLink() && !NOT_RUN.matcher(entry.path()).find())
            .filter(entry -> isDefinition(entry) || entry.size() <= MAX_SCRIPT_BYTES)
            .sorted(Comparator.comparing(entry -> !isDefinition(entry)))
            .toList();
    List<String> read = new ArrayList<>();
    long room = MAX_BYTES;
    for (ArchiveEntry entry : candidates) {
      if (entry.size() <= room) {
        room -= entry.size();
        byte[] content = archive.read(entry);
        if (content != null && !ArrayUtils.contains(content, (byte) 0)) {
          read.add(COMMENT_LINE.matcher(new String(content, UTF_8)).replaceAll(""));
        }
      }
    }
    return read;
  }

  private static boolean isDefinition(ArchiveEntry entry) {
    return DEFINITION.matcher(entry.path()).find();
  }
}
