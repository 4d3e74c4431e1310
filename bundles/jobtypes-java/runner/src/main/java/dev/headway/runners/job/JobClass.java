package dev.headway.runners.job;

import dev.headway.runners.JobFailure;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/** A user's job class. It is instantiated with the same constructors that Azkaban tries. */
final class JobClass {
  /**
   * The Props classes are loaded by name, because the user's jar may include Azkaban's own
   * versions, which come first on the class path.
   */
  private static final List<String> PROPS_CLASSES =
      Arrays.asList("azkaban.utils.Props", "azkaban.common.utils.Props");

  private final Class<?> type;

  private JobClass(Class<?> type) {
    this.type = type;
  }

  static JobClass load(String name) throws JobFailure {
    try {
      return new JobClass(Class.forName(name));
    } catch (ClassNotFoundException e) {
      throw new JobFailure(
          "The class " + name + " is not on the job's class path. Check job.class and classpath.");
    }
  }

  Optional<Method> method(String name) {
    try {
      return Optional.of(type.getMethod(name));
    } catch (NoSuchMethodException e) {
      return Optional.empty();
    }
  }

  Object construct(String jobName, Properties properties, Optional<Properties> settings)
      throws ReflectiveOperationException, JobFailure {
    for (Map.Entry<List<Class<?>>, List<Object>> form :
        constructorSignatures(jobName, properties, settings).entrySet()) {
      for (Constructor<?> constructor : type.getConstructors()) {
        if (Arrays.asList(constructor.getParameterTypes()).equals(form.getKey())) {
          return constructor.newInstance(form.getValue().toArray());
        }
      }
    }
    throw new JobFailure(
        "The class "
            + type.getName()
            + " needs a public constructor that takes (String, Props), (String, Properties), (String, Map), (String) or nothing.");
  }

  /**
   * Returns the supported constructor signatures in order of preference, each with the arguments to
   * pass.
   */
  private static Map<List<Class<?>>, List<Object>> constructorSignatures(
      String jobName, Properties properties, Optional<Properties> settings)
      throws ReflectiveOperationException {
    Map<List<Class<?>>, List<Object>> forms = new LinkedHashMap<>();
    for (String name : PROPS_CLASSES) {
      Class<?> props = Class.forName(name);
      forms.put(
          Arrays.asList(String.class, props), Arrays.asList(jobName, toProps(props, properties)));
      if (settings.isPresent()) {
        forms.put(
            Arrays.asList(String.class, props, props),
            Arrays.asList(jobName, toProps(props, settings.get()), toProps(props, properties)));
      }
    }
    forms.put(Arrays.asList(String.class, Properties.class), Arrays.asList(jobName, properties));
    forms.put(
        Arrays.asList(String.class, Map.class), Arrays.asList(jobName, new HashMap<>(properties)));
    forms.put(Collections.singletonList(String.class), Collections.singletonList(jobName));
    forms.put(Collections.emptyList(), Collections.emptyList());
    return forms;
  }

  private static Object toProps(Class<?> type, Properties properties)
      throws ReflectiveOperationException {
    Object props = type.getConstructor().newInstance();
    Method put = type.getMethod("put", String.class, String.class);
    for (String key : properties.stringPropertyNames()) {
      put.invoke(props, key, properties.getProperty(key));
    }
    return props;
  }
}
