package dev.headway.jobtypes.kit;

import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.jobtype.TaskContext;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Reads a site's Hadoop configuration folder, and writes a copy with a job's settings added. The
 * settings must be in files, because many main classes do not parse {@code -D} options.
 */
final class HadoopConfigFiles {
  /**
   * Every setting is written to all of these files. Hadoop loads each file after a file of
   * defaults, which would override a value from an earlier file.
   */
  private static final List<String> NAMES =
      List.of("core-site.xml", "hdfs-site.xml", "mapred-site.xml", "yarn-site.xml");

  private final Optional<Path> folder;
  private final Map<String, Document> documents = new HashMap<>();
  private final Map<String, String> values = new HashMap<>();

  HadoopConfigFiles(TaskContext task, Optional<Path> folder)
      throws InvalidJobException, IOException {
    this.folder = folder;
    for (String name : NAMES) {
      Document document = read(task, folder.map(path -> path.resolve(name)).filter(Files::exists));
      documents.put(name, document);
      NodeList properties = document.getElementsByTagName("property");
      for (int i = 0; i < properties.getLength(); i++) {
        Element property = (Element) properties.item(i);
        values.put(text(property, "name"), text(property, "value"));
      }
    }
  }

  private static Document read(TaskContext task, Optional<Path> file)
      throws InvalidJobException, IOException {
    try {
      DocumentBuilder builder = DocumentBuilderFactory.newDefaultNSInstance().newDocumentBuilder();
      // The default error handler would also print the error, which the exception already reports.
      builder.setErrorHandler(new DefaultHandler());
      // Entities are opened with the job's permissions, because a job may have chosen the folder,
      // and an entity can name any file.
      builder.setEntityResolver((name, location) -> source(task, location));
      return file.isPresent()
          ? builder.parse(source(task, file.get().toUri().toString()))
          : builder.parse(new InputSource(new StringReader("<configuration/>")));
    } catch (SAXException | ParserConfigurationException e) {
      throw new InvalidJobException(
          "The site's %s is not well-formed XML: %s".formatted(file.orElseThrow(), e.getMessage()));
    }
  }

  /** Opens an XML source with the job's permissions. The parser closes the stream. */
  private static InputSource source(TaskContext task, String location)
      throws IOException, SAXException {
    try {
      InputSource source = new InputSource(task.open(new File(URI.create(location)).toPath()));
      source.setSystemId(location);
      return source;
    } catch (IllegalArgumentException e) {
      throw new SAXException("It refers to %s, which is not a file.".formatted(location), e);
    }
  }

  private static String text(Element property, String part) {
    NodeList found = property.getElementsByTagName(part);
    return found.getLength() == 0
        ? property.getAttribute(part)
        : found.item(0).getTextContent().strip();
  }

  Optional<String> value(String key) {
    return Optional.ofNullable(values.get(key));
  }

  /**
   * Writes the site's configuration to the target folder. The site's values take precedence over
   * {@code defaults}, and {@code overrides} take precedence over the site's values.
   */
  void writeTo(Path target, Map<String, String> defaults, Map<String, String> overrides)
      throws IOException {
    Files.createDirectories(target);
    for (String name : NAMES) {
      Document document = requireNonNull(documents.get(name));
      Element root = document.getDocumentElement();
      defaults.forEach(
          (key, value) -> {
            if (!values.containsKey(key)) {
              root.insertBefore(property(document, key, value), root.getFirstChild());
            }
          });
      overrides.forEach((key, value) -> root.appendChild(property(document, key, value)));
      write(document, target.resolve(name));
    }
    if (folder.isPresent()) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder.get())) {
        for (Path file : files) {
          Path link = target.resolve(file.getFileName());
          if (!Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
            Files.createSymbolicLink(link, file);
          }
        }
      }
    }
  }

  private static Element property(Document document, String key, String value) {
    Element property = document.createElement("property");
    property.appendChild(document.createElement("name")).setTextContent(key);
    property.appendChild(document.createElement("value")).setTextContent(value);
    return property;
  }

  private static void write(Document document, Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      TransformerFactory.newDefaultInstance()
          .newTransformer()
          .transform(new DOMSource(document), new StreamResult(out));
    } catch (TransformerException e) {
      throw new IOException(file + " could not be written: " + e.getMessage(), e);
    }
  }
}
