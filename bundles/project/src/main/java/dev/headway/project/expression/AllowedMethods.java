package dev.headway.project.expression;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.text.DateFormat;
import java.util.Date;
import java.util.Set;
import org.apache.commons.jexl3.introspection.JexlPermissions;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.LocalDate;
import org.joda.time.LocalDateTime;
import org.joda.time.LocalTime;

/**
 * All that an expression may call. No method here changes shared state, reads the clock, yields an
 * object of another kind, or returns much more than it was given.
 */
final class AllowedMethods implements JexlPermissions {
  private static final Set<String> STRING_METHODS =
      Set.of(
          "charAt",
          "concat",
          "contains",
          "endsWith",
          "equals",
          "equalsIgnoreCase",
          "indexOf",
          "isEmpty",
          "lastIndexOf",
          "length",
          "startsWith",
          "substring",
          "toLowerCase",
          "toString",
          "toUpperCase",
          "trim");
  private static final Set<String> NUMBER_METHODS =
      Set.of("intValue", "longValue", "doubleValue", "toString");
  private static final Set<String> FUNCTIONS =
      Set.of("construct", "logical", "replace", "replaceAll");
  private static final Set<String> DATE_PACKAGES =
      Set.of("org.joda.time", "org.joda.time.base", "org.joda.time.field");
  private static final Set<Class<?>> DATE_RESULTS =
      Set.of(
          int.class,
          long.class,
          boolean.class,
          String.class,
          Date.class,
          DateTimeZone.class,
          DateTime.class,
          DateTime.Property.class,
          LocalDate.class,
          LocalDate.Property.class,
          LocalDateTime.class,
          LocalDateTime.Property.class,
          LocalTime.class);

  @Override
  public boolean allow(Method method) {
    Class<?> owner = method.getDeclaringClass();
    String name = method.getName();
    if (Modifier.isStatic(method.getModifiers())) {
      return owner == DateTimeZone.class && (name.equals("forID") || name.equals("forOffsetHours"));
    }
    if (DATE_PACKAGES.contains(owner.getPackageName())) {
      return DATE_RESULTS.contains(method.getReturnType()) && !usesMachineTime(owner, name);
    }
    return (owner == String.class && STRING_METHODS.contains(name))
        || (Number.class.isAssignableFrom(owner) && NUMBER_METHODS.contains(name))
        || (owner == Functions.class && FUNCTIONS.contains(name))
        || (owner == Date.class && name.equals("getTime"))
        || (owner == DateFormat.class && name.equals("format") && method.getParameterCount() == 1);
  }

  private static boolean usesMachineTime(Class<?> owner, String name) {
    boolean zoneless =
        owner == LocalDate.class || owner == LocalDateTime.class || owner == LocalTime.class;
    return name.endsWith("Now") || (zoneless && name.startsWith("toDate"));
  }

  /** A class or package grants nothing by itself: each of its methods is asked about. */
  @Override
  public boolean allow(Class<?> type) {
    return true;
  }

  @Override
  public boolean allow(Package group) {
    return true;
  }

  @Override
  public boolean allow(Constructor<?> constructor) {
    return false;
  }

  @Override
  public boolean allow(Field field) {
    return false;
  }

  @Override
  public JexlPermissions compose(String... rules) {
    throw new UnsupportedOperationException("The allowed methods are fixed.");
  }
}
