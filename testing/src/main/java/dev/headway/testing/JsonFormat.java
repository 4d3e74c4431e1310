package dev.headway.testing;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.annotations.SerializedName;
import com.google.gson.reflect.TypeToken;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Pins the JSON that Gson derives from Java records. Renaming a record component or an enum
 * constant changes that JSON with no compiler error, so each format is listed in a file under
 * {@code src/test/formats}, with one line for each member.
 */
public final class JsonFormat {
  private JsonFormat() {}

  /**
   * Fails unless the records have the format listed in the file. The map's keys are the records'
   * names in that listing.
   */
  public static void assertPinned(String file, Map<String, ? extends Class<?>> records)
      throws IOException {
    Set<String> lines = new TreeSet<>();
    records.forEach((name, type) -> describe(name, type, lines));
    String actual = String.join("\n", lines) + "\n";
    Path pinned = Path.of("src/test/formats", file);
    Path written = Files.createDirectories(Path.of("target/formats")).resolve(file);
    Files.writeString(written, actual);
    assertEquals(
        Files.exists(pinned) ? Files.readString(pinned) : "",
        actual,
        "The format has changed. Keep a renamed member's JSON name with @SerializedName. If members were only added, copy %s to %s."
            .formatted(written, pinned));
  }

  private static void describe(String path, Type type, Set<String> lines) {
    Class<?> raw = TypeToken.get(type).getRawType();
    if (Collection.class.isAssignableFrom(raw)) {
      describe(path + "[]", argument(type, 0), lines);
    } else if (Map.class.isAssignableFrom(raw)) {
      describe(path + "{}", argument(type, 1), lines);
    } else if (raw.isEnum()) {
      Stream.of(raw.getFields())
          .filter(Field::isEnumConstant)
          .forEach(constant -> lines.add(path + " = " + jsonName(constant)));
    } else if (raw.isRecord()) {
      lines.add(path + ": object");
      Stream.of(raw.getDeclaredFields())
          .filter(field -> !Modifier.isStatic(field.getModifiers()))
          .forEach(field -> describe(path + "." + jsonName(field), field.getGenericType(), lines));
    } else {
      lines.add(path + ": " + raw.getSimpleName());
    }
  }

  private static Type argument(Type type, int position) {
    return ((ParameterizedType) type).getActualTypeArguments()[position];
  }

  private static String jsonName(Field field) {
    return field.isAnnotationPresent(SerializedName.class)
        ? requireNonNull(field.getAnnotation(SerializedName.class)).value()
        : field.getName();
  }
}
