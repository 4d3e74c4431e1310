package dev.headway.project.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.headway.core.project.Location;
import dev.headway.internal.project.JarDependency;
import dev.headway.project.finding.Findings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The file in which a thin archive lists the jars that it leaves out. */
public final class DependencyList {
  private static final int MAX_BYTES = 8 << 20;
  private static final Location FILE = Location.of(JarDependency.LIST);
  private static final Pattern NAME = Pattern.compile("\\w[\\w.+-]*");
  private static final Pattern COORDINATES =
      Pattern.compile("([\\w-]+(?:\\.[\\w-]+)*):(%1$s):(%1$s)(?::.*)?".formatted(NAME));

  private record Listing(@Nullable List<@Nullable Entry> dependencies) {}

  private record Entry(
      @Nullable String file,
      @Nullable String destination,
      @Nullable String ivyCoordinates,
      @Nullable String sha1) {}

  private DependencyList() {}

  /** Returns the listed dependencies. Empty for an archive that is not thin. */
  public static List<JarDependency> in(ProjectArchive archive, Findings findings)
      throws IOException {
    Optional<ArchiveEntry> list =
        archive.files().stream()
            .filter(entry -> entry.path().equals(JarDependency.LIST))
            .findFirst()
            .map(archive::contentOf);
    if (list.isEmpty()) {
      return List.of();
    }
    if (list.get().size() > MAX_BYTES) {
      findings.error(
          FILE, "The list of dependencies is larger than %d MB.".formatted(MAX_BYTES >> 20));
      return List.of();
    }
    byte[] content = archive.read(list.get());
    return content == null ? List.of() : parse(content, findings);
  }

  public static List<JarDependency> parse(byte[] content, Findings findings) {
    Listing listing;
    try {
      listing = new Gson().fromJson(new String(content, UTF_8), Listing.class);
    } catch (JsonParseException e) {
      listing = null;
    }
    if (listing == null || listing.dependencies() == null) {
      findings.error(FILE, "This must be a JSON object with a list named 'dependencies'.");
      return List.of();
    }
    List<JarDependency> dependencies = new ArrayList<>();
    int number = 0;
    for (Entry entry : listing.dependencies()) {
      number++;
      try {
        dependencies.add(dependency(requireNonNullElse(entry, new Entry(null, null, null, null))));
      } catch (IllegalArgumentException fault) {
        findings.error(FILE, "Dependency %d needs %s.".formatted(number, fault.getMessage()));
      }
    }
    return dependencies;
  }

  private static JarDependency dependency(Entry entry) {
    String file = requireNonNullElse(entry.file(), "");
    String sha1 = requireNonNullElse(entry.sha1(), "").toLowerCase(Locale.ROOT);
    Matcher coordinates = COORDINATES.matcher(requireNonNullElse(entry.ivyCoordinates(), ""));
    String path =
        entry.destination() == null
            ? null
            : EntryPaths.normalise(
                entry.destination().isEmpty() ? file : entry.destination() + "/" + file);
    if (!NAME.matcher(file).matches()) {
      throw new IllegalArgumentException("a 'file', such as guava-33.0.jar");
    }
    if (path == null || path.indexOf('\0') >= 0 || !EntryPaths.fits(path)) {
      throw new IllegalArgumentException("a 'destination' inside the project, such as lib");
    }
    if (!coordinates.matches()) {
      throw new IllegalArgumentException("'ivyCoordinates' in the form group:name:version");
    }
    if (!sha1.matches("[0-9a-f]{40}")) {
      throw new IllegalArgumentException("a 'sha1' of 40 hexadecimal digits");
    }
    return new JarDependency(
        path,
        String.join(
            "/",
            coordinates.group(1).replace('.', '/'),
            coordinates.group(2),
            coordinates.group(3),
            file),
        sha1);
  }
}
