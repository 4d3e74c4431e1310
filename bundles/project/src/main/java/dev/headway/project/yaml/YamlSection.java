package dev.headway.project.yaml;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.project.archive.SourceFile;
import dev.headway.project.finding.Findings;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.text.MessageText;
import dev.headway.project.yaml.YamlValue.Mapping;
import dev.headway.project.yaml.YamlValue.Member;
import dev.headway.project.yaml.YamlValue.Scalar;
import dev.headway.project.yaml.YamlValue.Sequence;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A YAML map, read by key. A value of the wrong shape is reported, and then reads as absent. */
public final class YamlSection {
  private final Mapping mapping;
  private final SourceFile file;
  private final Findings findings;

  private YamlSection(Mapping mapping, SourceFile file, Findings findings) {
    this.mapping = mapping;
    this.file = file;
    this.findings = findings;
  }

  /**
   * Wraps a map. The subject describes the value, and starts the error message if the value is not
   * a map.
   */
  public static Optional<YamlSection> of(
      YamlValue value, String subject, SourceFile file, Findings findings) {
    if (value instanceof Mapping map) {
      return Optional.of(new YamlSection(map, file, findings));
    }
    findings.error(
        file.line(value.line()),
        subject
            + (value instanceof Scalar scalar && scalar.isNull() ? " is empty, but" : "")
            + " must be a map. Write 'key: value' lines, with a space after each colon.");
    return Optional.empty();
  }

  public Location location() {
    return file.line(mapping.line());
  }

  /** Where the key is written, or else where the map starts. */
  public Location locationOf(String key) {
    return mapping.members().stream()
        .filter(member -> member.key().equals(key))
        .findFirst()
        .map(member -> file.line(member.line()))
        .orElseGet(this::location);
  }

  /** Whether the key has a value, of any shape. */
  public boolean has(String key) {
    return member(key) != null;
  }

  /** Whether the key's value is a map. */
  public boolean isMap(String key) {
    Member member = member(key);
    return member != null && member.value() instanceof Mapping;
  }

  /** Returns the keys in the order in which they are written, including those with no value. */
  public List<String> keys() {
    return mapping.members().stream().map(Member::key).toList();
  }

  /** Returns the text under the key {@code description}, unless it is blank. */
  public Optional<String> description() {
    Optional<Property> text = text("description");
    text.filter(written -> written.value().length() > ProjectSizeLimits.DESCRIPTION_CHARACTERS)
        .ifPresent(
            written ->
                findings.error(
                    written.origin(),
                    "A description can have up to %s characters. Shorten it."
                        .formatted(MessageText.count(ProjectSizeLimits.DESCRIPTION_CHARACTERS))));
    return text.map(Property::value);
  }

  /** Returns the key's value as the text that was written, like a value of {@link #properties}. */
  public Optional<Property> property(String key) {
    return Optional.ofNullable(member(key)).flatMap(this::asProperty);
  }

  private Optional<Property> asProperty(Member member) {
    Location origin = file.line(member.line());
    return ConfigValues.textOf(member, origin, findings).map(text -> new Property(text, origin));
  }

  /** Reports every key that is not in the list, and adds the advice to the message. */
  public void allowOnly(List<String> keys, String advice) {
    for (Member member : mapping.members()) {
      if (!keys.contains(member.key())) {
        findings.error(
            file.line(member.line()),
            "The key %s is not allowed here. Use %s%s."
                .formatted(quote(member.key()), String.join(", ", keys), advice),
            member.key().toLowerCase(Locale.ROOT).startsWith("depend") ? "dependson" : member.key(),
            keys);
      }
    }
  }

  /** The key's text without surrounding space, unless it is blank. */
  public Optional<Property> text(String key) {
    Member member = member(key);
    return member == null ? Optional.empty() : trimmed(member.value(), quote(key), member.line());
  }

  /** As {@link #text}, but an absent key is an error, whose message starts with the subject. */
  public Optional<Property> requiredText(String key, String subject) {
    Member member = member(key);
    if (member == null || (member.value() instanceof Scalar scalar && scalar.text().isBlank())) {
      findings.error(location(), subject + " has no " + quote(key) + ". Add one.");
    }
    return text(key);
  }

  public Optional<YamlSection> section(String key) {
    Member member = member(key);
    return member == null ? Optional.empty() : of(member.value(), quote(key), file, findings);
  }

  public List<YamlSection> sections(String key) {
    List<YamlSection> sections = new ArrayList<>();
    for (YamlValue item : items(key)) {
      of(item, "Each item of " + quote(key), file, findings).ifPresent(sections::add);
    }
    return sections;
  }

  /** The texts in a list, each once, without blank ones. */
  public List<Property> texts(String key) {
    Map<String, Property> texts = new LinkedHashMap<>();
    for (YamlValue item : items(key)) {
      if (!(item instanceof Scalar scalar && scalar.isNull())) {
        trimmed(item, "Each item of " + key, item.line())
            .ifPresent(text -> texts.putIfAbsent(text.value(), text));
      }
    }
    return List.copyOf(texts.values());
  }

  /**
   * Returns the flat map under the key, with each value as the text that was written. The caller
   * may modify the map.
   */
  public Map<String, Property> properties(String key) {
    List<Member> members = section(key).map(section -> section.mapping.members()).orElse(List.of());
    Map<String, Property> properties = new LinkedHashMap<>();
    for (Member member : members) {
      asProperty(member).ifPresent(property -> properties.put(member.key(), property));
    }
    return properties;
  }

  private List<YamlValue> items(String key) {
    Member member = member(key);
    if (member == null) {
      return List.of();
    }
    if (member.value() instanceof Sequence sequence) {
      return sequence.items();
    }
    findings.error(
        file.line(member.line()),
        quote(key) + " must be a list. Put each item on a line of its own, after '- '.");
    return List.of();
  }

  private Optional<Property> trimmed(YamlValue value, String subject, int line) {
    if (value instanceof Scalar scalar) {
      return scalar.text().isBlank()
          ? Optional.empty()
          : Optional.of(new Property(scalar.text().strip(), file.line(line)));
    }
    reportNotText(subject, line);
    return Optional.empty();
  }

  private void reportNotText(String subject, int line) {
    findings.error(
        file.line(line),
        subject
            + " must be a single value, not a list or a map. If it is text that starts with"
            + " '[' or '{', put quotes around it.");
  }

  private @Nullable Member member(String key) {
    for (Member member : mapping.members()) {
      if (member.key().equals(key)) {
        return member.value() instanceof Scalar scalar && scalar.isNull() ? null : member;
      }
    }
    return null;
  }
}
