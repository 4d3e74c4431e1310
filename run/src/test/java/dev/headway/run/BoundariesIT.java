package dev.headway.run;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.header.Parameters;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Headway's bundles meet only through {@code core}, and each library stays with the concern that
 * needs it.
 */
class BoundariesIT {
  /** The start of a package's name, and the bundles that may import it. */
  private static final Map<String, Set<String>> KEPT_TO =
      Map.of(
          "org.eclipse.jetty", Set.of("web"),
          "javax.sql", Set.of("store"),
          "org.sqlite", Set.of("store"),
          "picocli", Set.of("cli"),
          "org.yaml", Set.of("project"),
          "org.apache.hadoop", Set.of(),
          "org.apache.hive", Set.of(),
          "org.apache.spark", Set.of());

  static Stream<String> bundles() {
    return Stream.of(new File("../bundles").list())
        .filter(name -> !name.equals("jobtypes-kit"))
        .sorted();
  }

  private static JarFile jarOf(String bundle) throws IOException {
    return new JarFile("target/headway/bundles/headway-" + bundle + ".jar");
  }

  private static Set<String> header(String bundle, String name) throws IOException {
    try (JarFile jar = jarOf(bundle)) {
      return new Parameters(jar.getManifest().getMainAttributes().getValue(name)).keySet();
    }
  }

  @ParameterizedTest
  @MethodSource("bundles")
  void onlyCoreIsImportedOrExported(String bundle) throws IOException {
    Set<String> api = header("core", "Export-Package");
    assertThat(api).isNotEmpty().allMatch(name -> name.startsWith("dev.headway.core"));
    assertThat(header(bundle, "Export-Package")).isEqualTo(bundle.equals("core") ? api : Set.of());
    assertThat(
            header(bundle, "Import-Package").stream()
                .filter(name -> name.startsWith("dev.headway")))
        .isSubsetOf(api);
    for (String wayRound : List.of("Require-Bundle", "DynamicImport-Package", "Fragment-Host")) {
      assertThat(header(bundle, wayRound)).as(wayRound).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("bundles")
  void noBundleHoldsACopyOfAnother(String bundle) throws IOException {
    String own = "dev/headway/" + bundle.replace('-', '/') + "/";
    try (JarFile jar = jarOf(bundle)) {
      assertThat(
              jar.stream()
                  .map(ZipEntry::getName)
                  .filter(name -> name.matches("dev/headway/.*\\.class")))
          .isNotEmpty()
          .allMatch(name -> name.startsWith(own) || name.startsWith("dev/headway/jobtypes/kit/"));
    }
  }

  @ParameterizedTest
  @MethodSource("bundles")
  void aLibraryStaysWithItsConcern(String bundle) throws IOException {
    Set<String> imports = header(bundle, "Import-Package");
    KEPT_TO.forEach(
        (library, users) ->
            assertThat(imports.stream().anyMatch(name -> name.startsWith(library)))
                .as("%s imports %s", bundle, library)
                .isEqualTo(users.contains(bundle)));
  }

  @Test
  void coreNeedsNothingButJava() throws IOException {
    assertThat(header("core", "Import-Package"))
        .allMatch(name -> name.matches("(javax?|dev\\.headway\\.core)\\b.*"));
  }
}
