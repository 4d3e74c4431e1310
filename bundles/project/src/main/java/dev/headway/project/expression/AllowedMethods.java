package dev.headway.project.expression;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.text.DateFormat;
import java.text.Format;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.jexl3.introspection.JexlPermissions;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.Days;
import org.joda.time.Duration;
import org.joda.time.Hours;
import org.joda.time.Instant;
import org.joda.time.Interval;
import org.joda.time.LocalDate;
import org.joda.time.LocalDateTime;
import org.joda.time.LocalTime;
import org.joda.time.Minutes;
import org.joda.time.MonthDay;
import org.joda.time.Period;
import org.joda.time.ReadablePartial;
import org.joda.time.Seconds;
import org.joda.time.YearMonth;

/**
 * The allow-list of methods that an expression may call. None of them changes shared state, reads
 * the clock, returns an object of a type outside the list, or returns much more data than it was
 * given.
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
  private static final Set<String> CONTEXT_METHODS = Set.of("get", "has", "set");
  private static final Set<String> DATE_PACKAGES =
      Set.of("org.joda.time", "org.joda.time.base", "org.joda.time.field");

  @SuppressWarnings("deprecation") // Existing projects use DateMidnight.
  private static final Set<Class<?>> DATE_RESULTS =
      Set.of(
          int.class,
          long.class,
          boolean.class,
          String.class,
          GregorianCalendar.class,
          DateTimeZone.class,
          DateTime.class,
          DateTime.Property.class,
          org.joda.time.DateMidnight.class,
          org.joda.time.DateMidnight.Property.class,
          Instant.class,
          LocalDate.class,
          LocalDate.Property.class,
          LocalDateTime.class,
          LocalDateTime.Property.class,
          LocalTime.class,
          LocalTime.Property.class,
          YearMonth.class,
          YearMonth.Property.class,
          MonthDay.class,
          MonthDay.Property.class,
          Duration.class,
          Period.class,
          Interval.class,
          Days.class,
          Hours.class,
          Minutes.class,
          Seconds.class);

  /** The allowed methods of the JDK, by declaring class. */
  private static final Map<Class<?>, Set<String>> JDK_METHODS =
      Map.of(
          String.class, STRING_METHODS,
          Date.class, Set.of("getTime", "before", "after", "toInstant"),
          Calendar.class, Set.of("get", "getTimeInMillis"),
          GregorianCalendar.class, Set.of("getActualMaximum", "isLeapYear"),
          java.time.Instant.class, Set.of("toEpochMilli", "getEpochSecond", "toString"));

  /** A holder class, so that the names are collected only when a message needs them. */
  private static final class Names {
    static final Set<String> ALL =
        Stream.of(
                DATE_RESULTS,
                JDK_METHODS.keySet(),
                Set.of(ExpressionFunctions.class, ZonedDate.class, Long.class, DateFormat.class))
            .flatMap(Set::stream)
            .flatMap(type -> Arrays.stream(type.getMethods()))
            .filter(new AllowedMethods()::allow)
            .map(Method::getName)
            .collect(Collectors.toUnmodifiableSet());
  }

  /** Returns the names of all the allowed methods. */
  static Set<String> names() {
    return Names.ALL;
  }

  @Override
  public boolean allow(Method method) {
    Class<?> owner = method.getDeclaringClass();
    String name = method.getName();
    if (Modifier.isStatic(method.getModifiers())) {
      return owner == DateTimeZone.class && (name.equals("forID") || name.equals("forOffsetHours"));
    }
    if (DATE_PACKAGES.contains(owner.getPackageName())) {
      return DATE_RESULTS.contains(method.getReturnType()) && !usesMachineTime(method);
    }
    return JDK_METHODS.getOrDefault(owner, Set.of()).contains(name)
        || (Number.class.isAssignableFrom(owner) && NUMBER_METHODS.contains(name))
        || (owner == ExpressionFunctions.class && !CONTEXT_METHODS.contains(name))
        || owner == ZonedDate.class
        || (Format.class.isAssignableFrom(owner)
            && name.equals("format")
            && method.getParameterCount() == 1);
  }

  /**
   * Whether a method uses the machine's clock or zone. A class without a zone uses the machine's
   * zone to convert to an instant, unless it is given one.
   */
  private static boolean usesMachineTime(Method method) {
    Class<?> owner = method.getDeclaringClass();
    String name = method.getName();
    boolean zoneless = ReadablePartial.class.isAssignableFrom(owner) || owner == Instant.class;
    boolean isGivenZone = List.of(method.getParameterTypes()).contains(DateTimeZone.class);
    return name.endsWith("Now")
        || name.endsWith("Today")
        || name.endsWith("AtCurrentTime")
        || (zoneless && !isGivenZone && (name.startsWith("toDate") || name.equals("toInterval")));
  }

  /**
   * Allowing a class or a package grants nothing by itself, because each method is checked
   * separately.
   */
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
