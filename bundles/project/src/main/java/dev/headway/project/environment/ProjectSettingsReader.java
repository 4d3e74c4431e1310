package dev.headway.project.environment;

import static dev.headway.project.text.MessageText.quote;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.internal.project.EnvironmentChoice;
import dev.headway.project.archive.SourceFile;
import dev.headway.project.finding.Findings;
import dev.headway.project.finding.SpellingSuggester;
import dev.headway.project.keys.GeneratedKeys;
import dev.headway.project.keys.KeyUsage;
import dev.headway.project.layout.ProjectLayout;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.limit.Quota;
import dev.headway.project.yaml.YamlReader;
import dev.headway.project.yaml.YamlSection;
import dev.headway.project.yaml.YamlValue;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a project's {@code headway.yaml}, and chooses one of its environments. */
public record ProjectSettingsReader(KeyUsage usage, Findings findings) {

  private static final String DEFAULTS = "defaults";
  private static final String ENVIRONMENTS = "environments";
  private static final Pattern ENVIRONMENT_NAME =
      Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}");

  private static final Pattern TRAILING_SPACE =
      Pattern.compile("(?<![ \\t])[ \\t]++(?=[\\r\\n]|\\z)");

  /** The keys that shape the graph, which must be the same in every environment. */
  private static final List<String> GRAPH_KEYS =
      List.of("type", "dependencies", "dependsOn", "condition", "root.node", "flow.name");

  /** Reads the file, which is null if the project has none. */
  public ProjectSettings read(@Nullable SourceFile file, EnvironmentChoice choice) {
    Optional<YamlSection> document = Optional.ofNullable(file).flatMap(this::document);
    document.ifPresent(
        top ->
            top.allowOnly(
                List.of(DEFAULTS, ENVIRONMENTS), "; a project's own keys go under one of those"));
    Map<String, Property> defaults = document.map(top -> keysUnder(top, DEFAULTS)).orElse(Map.of());
    Map<String, Map<String, Property>> environments =
        document.flatMap(top -> top.section(ENVIRONMENTS)).map(this::environments).orElse(Map.of());
    environments.forEach((name, keys) -> reportMisspellings(keys, defaults));
    // If the file has errors, an environment may be missing only because it could not be read.
    Optional<String> chosen =
        findings.hasErrors()
            ? Optional.empty()
            : choose(
                choice,
                environments.keySet(),
                file == null
                    ? Findings.PROJECT
                    : document.map(top -> top.locationOf(ENVIRONMENTS)).orElse(file.line(1)));
    return new ProjectSettings(
        defaults,
        chosen.orElse(null),
        chosen.map(environments::get).orElse(Map.of()),
        environments);
  }

  private Optional<YamlSection> document(SourceFile file) {
    return new YamlReader(findings)
        .read(withoutTrailingSpace(file))
        .filter(value -> !(value instanceof YamlValue.Scalar scalar && scalar.isNull()))
        .flatMap(
            value ->
                YamlSection.of(
                    value, "The file, with its 'defaults' and 'environments',", file, findings));
  }

  /** The parser refuses a tab at the end of a line. Latin-1 leaves every other byte as it is. */
  private static SourceFile withoutTrailingSpace(SourceFile file) {
    byte[] content = file.content();
    return content == null
        ? file
        : new SourceFile(
            file.path(),
            TRAILING_SPACE
                .matcher(new String(content, ISO_8859_1))
                .replaceAll("")
                .getBytes(ISO_8859_1));
  }

  private Map<String, Map<String, Property>> environments(YamlSection section) {
    Map<String, Map<String, Property>> environments = new TreeMap<>();
    Quota count = new Quota(ProjectSizeLimits.ENVIRONMENTS, "environments");
    for (String name : section.keys()) {
      count.use(1, section.location());
      if (!ENVIRONMENT_NAME.matcher(name).matches()
          || name.equals(EnvironmentChoice.NO_ENVIRONMENT)) {
        findings.error(
            section.locationOf(name),
            "%s cannot be the name of an environment. Use up to 64 letters, digits, '_', '.' and '-', and not the name '%s'."
                .formatted(quote(name), EnvironmentChoice.NO_ENVIRONMENT));
      }
      environments.put(name, keysUnder(section, name));
    }
    return environments;
  }

  private Map<String, Property> keysUnder(YamlSection section, String name) {
    Map<String, Property> keys = section.properties(name);
    keys.forEach(
        (key, property) -> {
          if (key.startsWith("azkaban.flow.") && GeneratedKeys.ALL.contains(key)) {
            findings.error(
                property.origin(),
                "%s is set by Headway, and cannot be set in %s."
                    .formatted(quote(key), ProjectLayout.SETTINGS));
          }
        });
    for (String key : GRAPH_KEYS) {
      Optional.ofNullable(keys.remove(key))
          .ifPresent(
              property ->
                  findings.error(
                      property.origin(),
                      "%s belongs to a job, and cannot be set in %s. Move it to the job."
                          .formatted(quote(key), ProjectLayout.SETTINGS)));
    }
    return Collections.unmodifiableMap(keys);
  }

  /** With a misspelt key, an environment would silently run with the default's value. */
  private void reportMisspellings(Map<String, Property> keys, Map<String, Property> defaults) {
    SpellingSuggester spelling = new SpellingSuggester();
    keys.forEach(
        (key, property) -> {
          if (!defaults.containsKey(key) && !usage.isUsed(key)) {
            // Keys such as table1 and table2 are meant to differ.
            String letters = key.replaceAll("\\d", "");
            spelling
                .nearest(
                    key,
                    () ->
                        Stream.concat(defaults.keySet().stream(), usage.variables().stream())
                            .iterator())
                .filter(
                    meant ->
                        !keys.containsKey(meant) && !meant.replaceAll("\\d", "").equals(letters))
                .ifPresent(
                    meant ->
                        findings.error(
                            property.origin(),
                            "Nothing uses the key %s. Did you mean %s? If a job reads it from its properties file, give it a value under 'defaults' too."
                                .formatted(quote(key), quote(meant))));
          }
        });
  }

  private Optional<String> choose(
      EnvironmentChoice choice, Set<String> defined, Location location) {
    if (choice.named().isPresent()) {
      return choice
          .named()
          .filter(name -> !name.equals(EnvironmentChoice.NO_ENVIRONMENT))
          .flatMap(name -> require(name, "", defined, location));
    }
    Optional<String> latest = choice.ofLatestVersion();
    if (choice.ofServer().isEmpty() || defined.isEmpty()) {
      return latest.flatMap(
          name -> require(name, ", which the latest version has", defined, location));
    }
    String standard = choice.ofServer().get();
    if (latest.isPresent() && !latest.get().equals(standard)) {
      findings.error(
          location,
          "The latest version has the environment %s, but the server's default is %s. Name the one that you mean, as with --env."
              .formatted(quote(latest.get()), quote(standard)));
      return Optional.empty();
    }
    return require(standard, ", which is the server's default", defined, location);
  }

  private Optional<String> require(
      String name, String why, Set<String> defined, Location location) {
    if (defined.contains(name)) {
      return Optional.of(name);
    }
    findings.error(
        location,
        "The project has no environment %s%s. %s"
            .formatted(
                quote(name),
                why,
                defined.isEmpty()
                    ? "Define it under 'environments' in a %s at the project's root, or give --env none."
                        .formatted(ProjectLayout.SETTINGS)
                    : "Its environments: %s.".formatted(String.join(", ", defined))),
        name,
        defined);
    return Optional.empty();
  }
}
