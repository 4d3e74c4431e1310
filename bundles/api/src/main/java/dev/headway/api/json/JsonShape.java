package dev.headway.api.json;

import com.google.gson.reflect.TypeToken;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The JSON structure that corresponds to a Java type. Both the request parser and the OpenAPI
 * description are derived from it, so the two cannot differ. A member may be omitted if its type is
 * {@link Optional}.
 */
public sealed interface JsonShape {
  /** Text, a number or a boolean. */
  record Scalar(Class<?> type) implements JsonShape {}

  /** The name of one of an enum's constants. */
  record EnumOf(List<Enum<?>> constants) implements JsonShape {}

  /** An array. */
  record ListOf(Type item) implements JsonShape {}

  /** An object with arbitrary member names. */
  record MapOf(Type value) implements JsonShape {}

  /** An object with the members of a record. */
  record RecordOf(Class<?> type) implements JsonShape {
    /** Calls the record's canonical constructor. */
    Object create(List<Object> values) {
      try {
        Constructor<?> constructor =
            type.getDeclaredConstructor(
                Stream.of(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
        constructor.setAccessible(true);
        return constructor.newInstance(values.toArray());
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("A record of the API must have a plain constructor.", e);
      }
    }

    public List<Member> all() {
      return Stream.of(type.getRecordComponents())
          .map(
              component -> {
                boolean isOptional = component.getType() == Optional.class;
                return new Member(
                    component.getName(),
                    isOptional
                        ? argument(component.getGenericType(), 0)
                        : component.getGenericType(),
                    isOptional,
                    Optional.ofNullable(component.getAnnotation(Description.class))
                        .map(Description::value));
              })
          .toList();
    }
  }

  /** One component of a record. */
  record Member(String name, Type type, boolean isOptional, Optional<String> description) {}

  static JsonShape of(Type type) {
    Class<?> raw = TypeToken.get(type).getRawType();
    if (raw.isRecord()) {
      return new RecordOf(raw);
    }
    if (raw.isEnum()) {
      return new EnumOf(Stream.of(raw.getEnumConstants()).<Enum<?>>map(Enum.class::cast).toList());
    }
    if (raw == List.class) {
      return new ListOf(argument(type, 0));
    }
    return raw == Map.class
        ? new MapOf(argument(type, 1))
        : new Scalar(MethodType.methodType(raw).wrap().returnType());
  }

  private static Type argument(Type generic, int position) {
    return ((ParameterizedType) generic).getActualTypeArguments()[position];
  }
}
