package dev.headway.runners.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.runners.JobFailure;
import dev.headway.runners.RequestValues;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * The file of an export or an import.
 *
 * @param name the file as the job names it
 * @param nullText the text that stands for NULL where it has no quotes, if the job sets one.
 *     Otherwise that is an empty field
 */
record DataFile(
    String name,
    Path path,
    boolean isParquet,
    boolean isGzipped,
    char delimiter,
    Optional<String> nullText,
    Charset encoding) {
  private static final int BUFFER_BYTES = 1 << 16;

  static Optional<DataFile> of(RequestValues request, String key) {
    return request
        .optional(key)
        .map(
            name ->
                new DataFile(
                    name,
                    Path.of(name).toAbsolutePath(),
                    request.flag("parquet"),
                    request.flag("gzip"),
                    request.required("delimiter").charAt(0),
                    request.optional("null"),
                    Charset.forName(request.required("encoding"))));
  }

  /**
   * Returns a CSV file in the attempt's own folder, through which rows pass to or from DuckDB.
   * Messages name the job's file instead.
   */
  DataFile staged(Path scratch, String fileName) {
    return new DataFile(
        name, scratch.resolve(fileName), false, false, ',', Optional.of("\\N"), UTF_8);
  }

  DataFile at(Path other) {
    return new DataFile(name, other, isParquet, isGzipped, delimiter, nullText, encoding);
  }

  DataFile uncompressedAt(Path other) {
    return new DataFile(name, other, isParquet, false, delimiter, nullText, encoding);
  }

  /**
   * Returns the file itself or, if it is a folder as Spark and Hive write one, the files with its
   * rows.
   */
  List<Path> parts() throws IOException, JobFailure {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> entries = Files.list(path)) {
      List<Path> parts =
          entries
              .filter(entry -> !entry.getFileName().toString().matches("(?s)[._].*"))
              .sorted()
              .toList();
      if (parts.isEmpty() || parts.stream().anyMatch(Files::isDirectory)) {
        throw new JobFailure(
            name
                + (parts.isEmpty()
                    ? " is a folder with no file of rows."
                    : " has subfolders, such as partitions. Export their rows to one file first, with a job on DuckDB."));
      }
      return parts;
    }
  }

  String nullMarker() {
    return nullText.orElse("");
  }

  OutputStream create() throws IOException {
    OutputStream file = Files.newOutputStream(path);
    return new BufferedOutputStream(
        isGzipped ? new GZIPOutputStream(file, BUFFER_BYTES) : file, BUFFER_BYTES);
  }

  InputStream open() throws IOException {
    InputStream file = Files.newInputStream(path);
    return isGzipped ? new GZIPInputStream(file, BUFFER_BYTES) : file;
  }
}
