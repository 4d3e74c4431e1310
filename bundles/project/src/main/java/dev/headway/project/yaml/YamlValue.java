package dev.headway.project.yaml;

import java.util.List;

/** A part of a YAML document. Scalars stay as the text that was written, and keep their line. */
public sealed interface YamlValue {
  int line();

  /**
   * A single value.
   *
   * @param isNull whether it is unquoted and empty, {@code ~} or {@code null}
   * @param comment what follows an unquoted value on its line, from the '#'; or else empty
   */
  record Scalar(String text, boolean isNull, boolean isPlain, String comment, int line)
      implements YamlValue {
    static Scalar nothing(int line) {
      return new Scalar("", true, true, "", line);
    }
  }

  /** A list. */
  record Sequence(List<YamlValue> items, int line) implements YamlValue {}

  /** A map with each key once, and with merge keys already applied. */
  record Mapping(List<Member> members, int line) implements YamlValue {}

  /** A key, its line and its value. */
  record Member(String key, int line, YamlValue value) {}
}
