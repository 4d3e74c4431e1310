package dev.headway.project.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.project.archive.SourceFile;
import dev.headway.project.finding.Findings;
import dev.headway.project.limit.ProjectSizeLimits;
import java.io.ByteArrayInputStream;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads the YAML files of one project, within one set of limits. */
public final class YamlReader {
  private final Findings findings;
  private final YamlQuota quota = new YamlQuota();
  private final LoaderOptions options = new LoaderOptions();

  public YamlReader(Findings findings) {
    this.findings = findings;
    options.setCodePointLimit(ProjectSizeLimits.DEFINITION_BYTES);
  }

  /** The file's document; empty, with an error reported, if it is not YAML. */
  public Optional<YamlValue> read(SourceFile file) {
    byte[] content = file.content();
    if (content == null) {
      return Optional.empty();
    }
    YamlLines lines = new YamlLines();
    if (!Uncheck.get(
        () -> lines.scan(new UnicodeReader(new ByteArrayInputStream(content)), file, findings))) {
      return Optional.empty();
    }
    MeteredReader input =
        new MeteredReader(new UnicodeReader(new ByteArrayInputStream(content)), file.line(1));
    try {
      ParserImpl parser = new ParserImpl(new StreamReader(input), options);
      return Optional.of(
          new YamlTreeBuilder(parser, input, lines, file, quota, findings).document());
    } catch (YAMLException invalid) {
      findings.add(YamlSyntaxErrors.explain(invalid, file, new String(content, UTF_8)));
      return Optional.empty();
    }
  }
}
