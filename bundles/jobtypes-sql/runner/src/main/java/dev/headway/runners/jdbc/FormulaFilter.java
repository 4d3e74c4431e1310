package dev.headway.runners.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds or escapes the fields of CSV that a spreadsheet would run as formulas. It works on the
 * bytes, because PostgreSQL and DuckDB write the CSV themselves, and parsing every field again
 * would add half to the time of an export.
 */
final class FormulaFilter extends FilterOutputStream {
  /**
   * A field's place.
   *
   * @param row counts from 1, and is 0 for the header
   * @param column counts from 0
   */
  record Position(long row, int column) {}

  /** The characters with which a formula can start. A spreadsheet may skip white space. */
  private static final String SIGNS = "=+-@ \t\r\n";

  /**
   * After another sign than =, a formula can do harm only by calling a function or, through DDE, a
   * program. So a telephone number, an account's name or "- item(s)" is none.
   */
  private static final Pattern FORMULA =
      Pattern.compile(
          "(?s)\\s*+(?:=.*[\\p{L}\\p{N}]|[+@-](?:.*\\p{L}\\d{0,3}\\((?![\\p{L} ]*+\\))|[^|]*+\\|.*!))");

  private static final Pattern SIGNED = Pattern.compile("\\s*+[=+@-]");

  private static final Pattern NUMBER =
      Pattern.compile(
          "(?i)\\s*+[+-](?:\\d++(?:\\.\\d*+)?(?:e[+-]?\\d++)?|\\.\\d++|inf(?:inity)?)\"?");

  private static final boolean[] IS_SIGN = new boolean[256];

  static {
    SIGNS.chars().forEach(sign -> IS_SIGN[sign] = true);
  }

  private final char delimiter;
  private final String nullMarker;
  private final boolean escapes;

  /** The current field from its first character on, if that is a sign. */
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();

  private boolean isHolding;
  private boolean isInQuotes;
  private boolean isAtStart = true;
  private long row;
  private int column;
  private @Nullable Position firstFormula;

  /** The CSV must be in UTF-8, and each of its lines must have a line end. */
  FormulaFilter(OutputStream out, DataFile file, boolean escapes) {
    super(out);
    this.delimiter = file.delimiter();
    this.nullMarker = file.nullMarker();
    this.escapes = escapes;
  }

  /** Returns the first formula that has been written as it is. */
  Optional<Position> firstFormula() {
    return Optional.ofNullable(firstFormula);
  }

  @Override
  public void write(int next) throws IOException {
    write(new byte[] {(byte) next}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    int passed = offset;
    for (int i = offset; i < offset + length; i++) {
      byte next = bytes[i];
      if (next == '"') {
        isInQuotes = !isInQuotes;
        isAtStart &= isInQuotes;
      } else if (!isInQuotes && (next == delimiter || next == '\n')) {
        if (isHolding) {
          held.write(bytes, passed, i - passed);
          passed = i;
          release();
        }
        isAtStart = true;
        row += next == '\n' ? 1 : 0;
        column = next == '\n' ? 0 : column + 1;
      } else if (isAtStart) {
        isAtStart = false;
        if (IS_SIGN[next & 0xff]) {
          out.write(bytes, passed, i - passed);
          passed = i;
          isHolding = true;
        }
      }
    }
    (isHolding ? held : out).write(bytes, passed, offset + length - passed);
  }

  private void release() throws IOException {
    String text = held.toString(UTF_8);
    if (!text.equals(nullMarker) && !NUMBER.matcher(text).matches()) {
      if (escapes && SIGNED.matcher(text).lookingAt()) {
        out.write('\'');
      } else if (!escapes && firstFormula == null && FORMULA.matcher(text).lookingAt()) {
        firstFormula = new Position(row, column);
      }
    }
    held.writeTo(out);
    held.reset();
    isHolding = false;
  }
}
