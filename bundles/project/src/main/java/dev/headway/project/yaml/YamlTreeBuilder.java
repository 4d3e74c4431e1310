package dev.headway.project.yaml;

import static dev.headway.project.text.MessageText.quote;

import dev.headway.core.project.Location;
import dev.headway.project.archive.SourceFile;
import dev.headway.project.finding.Findings;
import dev.headway.project.limit.LimitException;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.yaml.YamlValue.Mapping;
import dev.headway.project.yaml.YamlValue.Member;
import dev.headway.project.yaml.YamlValue.Scalar;
import dev.headway.project.yaml.YamlValue.Sequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;

/**
 * Builds a document from the parser's events. SnakeYAML's own tree keeps two marks and a window of
 * the source for each node, which is too much for 100,000 jobs. It also limits aliases by their
 * number, while what matters is their expanded size.
 */
final class YamlTreeBuilder {
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
  private static final String MERGE_KEY = "<<";

  /** The tags that leave a value's text as it is. */
  private static final Pattern TAGS =
      Pattern.compile(
          Pattern.quote(Tag.PREFIX)
              + "(str|int|float|bool|null|timestamp|seq|map|merge|java\\.lang\\.String)");

  /** An anchored value, and what each use of it adds to the document. */
  private record Anchored(YamlValue value, long values, long characters) {}

  private final Parser parser;
  private final MeteredReader input;
  private final YamlLines lines;
  private final SourceFile file;
  private final YamlQuota quota;
  private final Findings findings;
  private final Map<String, Anchored> anchors = new HashMap<>();

  YamlTreeBuilder(
      Parser parser,
      MeteredReader input,
      YamlLines lines,
      SourceFile file,
      YamlQuota quota,
      Findings findings) {
    this.parser = parser;
    this.input = input;
    this.lines = lines;
    this.file = file;
    this.quota = quota;
    this.findings = findings;
  }

  /** The file's document, which is a null scalar if the file has none. */
  YamlValue document() {
    YamlValue document = null;
    parser.getEvent();
    while (parser.getEvent().is(Event.ID.DocumentStart)) {
      YamlValue next = value(0);
      parser.getEvent();
      if (next instanceof Scalar scalar && scalar.isNull()) {
        continue;
      }
      if (document != null) {
        findings.error(
            file.line(next.line()),
            "A second YAML document starts here. Remove the '---' above it, or move it to"
                + " a file of its own.");
        break;
      }
      document = next;
    }
    return document == null ? Scalar.nothing(1) : document;
  }

  private YamlValue value(int depth) {
    NodeEvent event = (NodeEvent) parser.getEvent();
    int line = event.getStartMark().getLine() + 1;
    Location location = file.line(line);
    input.startValue(location);
    if (event instanceof AliasEvent) {
      return alias(event.getAnchor(), location);
    }
    if (depth > ProjectSizeLimits.YAML_DEPTH) {
      throw new LimitException(
          location,
          "The YAML is nested more than %s deep, which is the limit. Flatten it."
              .formatted(ProjectSizeLimits.YAML_DEPTH));
    }
    long valuesBefore = quota.values();
    long charactersBefore = quota.characters();
    YamlValue value;
    if (event instanceof ScalarEvent scalar) {
      checkTag(scalar.getTag(), location);
      quota.use(1, scalar.getValue().length(), location);
      value =
          new Scalar(
              scalar.getValue(),
              scalar.getTag() == null
                  ? scalar.isPlain() && NULLS.contains(scalar.getValue())
                  : scalar.getTag().equals(Tag.NULL.getValue()),
              scalar.isPlain(),
              scalar.isPlain() ? lines.commentAfter(scalar.getEndMark()) : "",
              line);
    } else {
      checkTag(((CollectionStartEvent) event).getTag(), location);
      quota.use(1, 0, location);
      value = event.is(Event.ID.SequenceStart) ? sequence(line, depth) : mapping(line, depth);
    }
    if (event.getAnchor() != null) {
      anchors.put(
          event.getAnchor(),
          new Anchored(
              value, quota.values() - valuesBefore, quota.characters() - charactersBefore));
    }
    return value;
  }

  private YamlValue alias(String name, Location location) {
    Anchored anchored = anchors.get(name);
    if (anchored == null) {
      findings.error(
          location,
          String.format(
              "The alias %s has no finished anchor above it. Define the anchor first, or"
                  + " quote a value that starts with '*'.",
              quote("*" + name)),
          name,
          anchors.keySet());
      quota.use(1, 0, location);
      return Scalar.nothing(location.line());
    }
    quota.use(anchored.values(), anchored.characters(), location);
    return anchored.value();
  }

  private void checkTag(@Nullable String tag, Location location) {
    if (tag != null && !TAGS.matcher(tag).matches()) {
      findings.error(
          location,
          String.format(
              "YAML takes %s for a tag, not for text. Put quotes around a value that starts"
                  + " with '!'.",
              quote(tag.replace(Tag.PREFIX, "!!"))));
    }
  }

  private Sequence sequence(int line, int depth) {
    List<YamlValue> items = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.SequenceEnd)) {
      items.add(value(depth + 1));
    }
    parser.getEvent();
    return new Sequence(List.copyOf(items), line);
  }

  private Mapping mapping(int line, int depth) {
    Map<String, Member> members = new LinkedHashMap<>();
    List<Member> merged = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.MappingEnd)) {
      YamlValue key = value(depth + 1);
      YamlValue value = value(depth + 1);
      if (!(key instanceof Scalar name)) {
        findings.error(
            file.line(key.line()),
            "A list or map stands where a key should. Put quotes around a value that"
                + " starts with '{' or '['.");
      } else if (name.isPlain() && name.text().equals(MERGE_KEY)) {
        merge(value, name.line(), merged);
      } else {
        // Interned, because thousands of nodes have the same few keys.
        put(new Member(name.text().intern(), name.line(), value), members);
      }
    }
    parser.getEvent();
    for (Member member : merged) {
      members.putIfAbsent(member.key(), member);
    }
    return new Mapping(List.copyOf(members.values()), line);
  }

  private void put(Member member, Map<String, Member> members) {
    Member earlier = members.put(member.key(), member);
    if (earlier != null) {
      boolean isSame =
          earlier.value() instanceof Scalar first
              && member.value() instanceof Scalar second
              && first.text().equals(second.text());
      findings.report(
          !isSame,
          file.line(member.line()),
          "%s is also set on line %s, and only this one counts. %s"
              .formatted(
                  quote(member.key()),
                  earlier.line(),
                  member.key().equals("name")
                      ? "If another node starts here, put '- ' before it."
                      : "Remove one of them."));
    }
  }

  private void merge(YamlValue source, int line, List<Member> merged) {
    for (YamlValue item : source instanceof Sequence list ? list.items() : List.of(source)) {
      if (item instanceof Mapping mapping) {
        merged.addAll(mapping.members());
      } else if (!(item instanceof Scalar scalar && scalar.isNull())) {
        findings.error(
            file.line(line),
            "'<<' merges maps only. Give it the alias of a map, or a list of such aliases.");
      }
    }
  }
}
