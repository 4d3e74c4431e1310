package dev.headway.project.flow1;

import static java.util.Objects.requireNonNull;

import dev.headway.core.project.Property;
import dev.headway.project.archive.SourceFile;
import dev.headway.project.finding.Findings;
import dev.headway.project.limit.ProjectSizeLimits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PropertyResourceBundle;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@code .job} or {@code .properties} file, in UTF-8 or Latin-1, keeping each key's line.
 */
public final class PropertiesFile {
  private static final int BYTES_PER_KEY = 300;

  private PropertiesFile() {}

  /**
   * The keys in the order of their lines; empty, with an error reported, if the file is not text.
   */
  public static Optional<Map<String, Property>> read(SourceFile file, Findings findings)
      throws IOException {
    return read(file, findings, null);
  }

  /** Estimates how much memory the file's keys take while they are read, besides their text. */
  static long bytesToRead(SourceFile file) {
    long lines = 0;
    for (byte character : ArrayUtils.nullToEmpty(file.content())) {
      lines += character == '\n' || character == '\r' ? 1 : 0;
    }
    return Math.min(lines, ProjectSizeLimits.KEYS_IN_A_FILE) * BYTES_PER_KEY;
  }

  /**
   * Only a project's files are checked line by line. The site's own files are not, so that they
   * keep loading.
   */
  static Optional<Map<String, Property>> read(
      SourceFile file, Findings findings, @Nullable LineCheck check) throws IOException {
    byte[] content = file.content();
    if (content == null) {
      return Optional.empty();
    }
    if (ArrayUtils.contains(content, (byte) 0)) {
      findings.error(
          file.line(1),
          "The file has NUL bytes, so it is UTF-16 (Notepad's 'Unicode') or not text at"
              + " all. Save it as UTF-8.");
      return Optional.empty();
    }
    byte[] text = BOMInputStream.builder().setByteArray(content).get().readAllBytes();
    LogicalLines lines = new LogicalLines(text, file, findings);
    PropertyResourceBundle values =
        new PropertyResourceBundle(new ByteArrayInputStream(lines.number()));

    List<String> numberedKeys = new ArrayList<>(values.keySet());
    numberedKeys.sort(Comparator.comparingInt(LogicalLines::lineOf));
    Map<String, Property> properties = new LinkedHashMap<>();
    String previous = "";
    for (String numbered : numberedKeys) {
      // Interned, because thousands of jobs set the same few keys.
      String key = LogicalLines.keyOf(numbered).intern();
      int line = LogicalLines.lineOf(numbered);
      Property property = new Property(values.getString(numbered), file.line(line));
      if (check != null) {
        if (previous.equals("dependencies")) {
          check.checkAfterDependencies(key, property, requireNonNull(properties.get(previous)));
        }
        property = check.check(key, property, lines.startingAt(line), properties.get(key));
      }
      properties.put(key, property);
      previous = key;
    }
    return Optional.of(Collections.unmodifiableMap(properties));
  }
}
