package dev.headway.run.structure;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.differ.Baseline;
import aQute.bnd.differ.DiffPluginImpl;
import aQute.bnd.osgi.Jar;
import aQute.bnd.osgi.Processor;
import dev.headway.run.harness.Headway;
import dev.headway.run.harness.Installed;
import dev.headway.testing.server.Bundles;
import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Has bnd compare the plug-in API with the baseline's. Its Maven plugin can take a baseline only
 * from a repository, and a build must not depend on one that holds Headway.
 */
class ApiBaselineIT {
  private static final File BASELINE = new File("../cnf/baseline/core.jar");
  private static final String CORE = "dev.headway.core.";

  /** What the manual tells plug-ins to implement or to use. */
  private static final List<String> ENTRY_POINTS =
      List.of(
          "Durations",
          "RefusedException",
          "Settings",
          "Times",
          "jobtype.ConnectionProbe",
          "jobtype.JobType",
          "notice.Notifier",
          "project.ProjectValidator",
          "scheduling.TaskScheduler",
          "task.Briefing",
          "trigger.ConditionValidator",
          "trigger.TriggerCondition",
          "user.UserDirectory");

  /** Returns a sentence for each package whose version is too low for the change in its API. */
  private static List<String> mismatches(Jar newer) throws Exception {
    try (Jar older = new Jar(BASELINE);
        Processor reporter = new Processor()) {

      return new Baseline(reporter, new DiffPluginImpl())
          .baseline(newer, older, null).stream()
              .filter(info -> info.mismatch)
              .map(
                  info ->
                      "%s has a %s change, and needs version %s"
                          .formatted(
                              info.packageName, info.packageDiff.getDelta(), info.suggestedVersion))
              .toList();
    }
  }

  /** The files of the classes that the signatures of the entry points reach. */
  private static Set<String> reachedClasses(File jar) throws Exception {
    Set<Class<?>> found = new HashSet<>();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {jar.toURI().toURL()}, ClassLoader.getPlatformClassLoader())) {
      for (String name : ENTRY_POINTS) {
        reach(loader.loadClass(CORE + name), found);
      }
    }
    return found.stream()
        .map(type -> type.getName().replace('.', '/') + ".class")
        .collect(Collectors.toSet());
  }

  private static void reach(Type type, Set<Class<?>> found) {
    List<Type> next = new ArrayList<>();
    if (type instanceof ParameterizedType generic) {
      next.add(generic.getRawType());
      next.addAll(List.of(generic.getActualTypeArguments()));
    } else if (type instanceof WildcardType wildcard) {
      next.addAll(List.of(wildcard.getUpperBounds()));
    } else if (type instanceof Class<?> plain
        && plain.getName().startsWith(CORE)
        && found.add(plain)) {
      next.addAll(List.of(plain.getClasses()));
      Stream.of(plain.getFields()).map(Field::getGenericType).forEach(next::add);
      for (Method method : plain.getMethods()) {
        next.add(method.getGenericReturnType());
        next.addAll(List.of(method.getGenericParameterTypes()));
        next.addAll(List.of(method.getGenericExceptionTypes()));
      }
    }
    next.forEach(other -> reach(other, found));
  }

  @Test
  void eachPackagesVersionMatchesItsChanges() throws Exception {
    try (Jar core = new Jar(Installed.module("bundles/core").toFile())) {
      assertThat(mismatches(core)).isEmpty();
    }
  }

  @Test
  void coreHoldsOnlyWhatTheDocumentedEntryPointsReach() throws Exception {
    File jar = Installed.module("bundles/core").toFile();
    try (Jar core = new Jar(jar)) {
      assertThat(core.getResources().keySet())
          .filteredOn(path -> path.matches(".*/[A-Z]\\w*\\.class"))
          .isNotEmpty()
          .isSubsetOf(reachedClasses(jar));
    }
  }

  @Test
  void aJobTypeThatWasBuiltAgainstTheFirstReleaseRuns(@TempDir Path folder) throws Exception {
    try (ZipFile home = new ZipFile("src/test/released/0.1.0/home.zip")) {
      Bundles.drop(
          folder.resolve("home"),
          "hello.jar",
          home.getInputStream(home.getEntry("jobtypes/jobtype-hello.cluster.jar")).readAllBytes());
    }

    Headway.Result result =
        Headway.run(
            folder,
            "run",
            Path.of("../examples/jobtype-hello/flow").toAbsolutePath(),
            "--home",
            "home");

    assertThat(result.exitCode()).as(result.errors()).isZero();
    assertThat(result.out()).contains("Hello");
  }

  @Test
  void aClassThatIsTakenAwayIsNoticed() throws Exception {
    try (Jar broken = new Jar(BASELINE)) {
      broken.remove("dev/headway/core/jobtype/PropertyDescription.class");

      assertThat(mismatches(broken))
          .singleElement()
          .asString()
          .startsWith("dev.headway.core.jobtype has a MAJOR change");
    }
  }
}
