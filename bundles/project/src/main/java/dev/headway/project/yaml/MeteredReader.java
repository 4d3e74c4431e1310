package dev.headway.project.yaml;

import static dev.headway.project.text.MessageText.count;

import dev.headway.core.project.Location;
import dev.headway.project.limit.LimitException;
import dev.headway.project.limit.ProjectSizeLimits;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/** Limits the length of one value, because SnakeYAML's time grows quadratically with it. */
final class MeteredReader extends FilterReader {
  private Location previousValue;
  private int characters;

  MeteredReader(Reader in, Location start) {
    super(in);
    previousValue = start;
  }

  void startValue(Location location) {
    previousValue = location;
    characters = 0;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    if (characters > ProjectSizeLimits.YAML_VALUE_CHARACTERS) {
      throw new LimitException(
          previousValue,
          String.format(
              "A value or comment from here on is longer than %s characters, which is the"
                  + " limit. Move it to a file of its own.",
              count(ProjectSizeLimits.YAML_VALUE_CHARACTERS)));
    }
    int read = super.read(buffer, offset, length);
    characters += read;
    return read;
  }
}
