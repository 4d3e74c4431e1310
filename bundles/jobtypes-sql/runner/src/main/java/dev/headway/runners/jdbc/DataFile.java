package dev.headway.runners.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.runners.RequestValues;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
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
