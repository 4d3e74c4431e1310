package dev.headway.testing.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import javax.tools.ToolProvider;
import org.apache.commons.io.file.PathUtils;

/** Compiles a user's classes, as a user would before zipping a project. */
public final class JavaSources {
  private static final Pattern CLASS = Pattern.compile("public (?:final |abstract )?class (\\w+)");

  private final List<String> sources;
  private final List<Path> classPath = new ArrayList<>();
  private final Manifest manifest = new Manifest();
  private final Map<String, String> resources = new LinkedHashMap<>();

  /** Each is the text of a file with a public class. */
  public JavaSources(String... sources) {
    this.sources = List.of(sources);
    header("Manifest-Version", "1.0");
  }

  public JavaSources against(Path... jars) {
    classPath.addAll(List.of(jars));
    return this;
  }

  public JavaSources header(String name, String value) {
    manifest.getMainAttributes().putValue(name, value);
    return this;
  }

  public JavaSources resource(String name, String text) {
    resources.put(name, text);
    return this;
  }

  public byte[] jar() throws IOException {
    Path folder = Files.createTempDirectory("headway-sources-");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JarOutputStream jar = new JarOutputStream(bytes, manifest)) {
      Path classes = compile(folder);
      try (Stream<Path> files = Files.walk(classes)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          jar.putNextEntry(new ZipEntry(classes.relativize(file).toString()));
          Files.copy(file, jar);
        }
      }
      for (Map.Entry<String, String> resource : resources.entrySet()) {
        jar.putNextEntry(new ZipEntry(resource.getKey()));
        jar.write(resource.getValue().getBytes(UTF_8));
      }
    } finally {
      PathUtils.deleteDirectory(folder);
    }
    return bytes.toByteArray();
  }

  private Path compile(Path folder) throws IOException {
    Path classes = Files.createDirectory(folder.resolve("classes"));
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--release",
                "17",
                "-proc:none",
                "-nowarn",
                "-encoding",
                "UTF-8",
                "-d",
                classes.toString(),
                "-cp",
                Stream.concat(Stream.of(classes), classPath.stream())
                    .map(Path::toString)
                    .collect(Collectors.joining(":"))));
    for (String source : sources) {
      String name = CLASS.matcher(source).results().findFirst().orElseThrow().group(1);
      arguments.add(Files.writeString(folder.resolve(name + ".java"), source).toString());
    }
    ByteArrayOutputStream complaints = new ByteArrayOutputStream();
    int exitCode =
        ToolProvider.getSystemJavaCompiler()
            .run(null, complaints, complaints, arguments.toArray(String[]::new));
    assertThat(exitCode).as(complaints.toString(UTF_8)).isZero();
    return classes;
  }
}
