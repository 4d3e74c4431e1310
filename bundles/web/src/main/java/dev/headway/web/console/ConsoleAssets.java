package dev.headway.web.console;

import static java.util.Objects.requireNonNull;

import dev.headway.http.Exchange;
import dev.headway.http.Reply;
import dev.headway.http.RouteGroup;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.CRC32;
import org.eclipse.jetty.http.HttpStatus;
import org.osgi.service.component.annotations.Component;

/** The console's scripts and styles, which are in the bundle and need no login. */
@Component
public final class ConsoleAssets implements RouteGroup {
  public static final String ROOT = "/console/";

  private static final Map<String, String> TYPES =
      Map.of(
          "main.js",
          "text/javascript;charset=utf-8",
          "layout.js",
          "text/javascript;charset=utf-8",
          "plot.js",
          "text/javascript;charset=utf-8",
          "main.css",
          "text/css;charset=utf-8",
          "icon.svg",
          "image/svg+xml",
          "licences.txt",
          Reply.PLAIN);

  /**
   * A checksum that is added to each URL, so that a browser can cache a file for ever and still
   * gets the next release's.
   */
  private static final String VERSION = version();

  private static String version() {
    CRC32 checksum = new CRC32();
    new TreeSet<>(TYPES.keySet()).forEach(name -> checksum.update(read(name)));
    return Long.toHexString(checksum.getValue());
  }

  private static byte[] read(String name) {
    try (InputStream content = open(name)) {
      return content.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static InputStream open(String name) {
    return requireNonNull(ConsoleAssets.class.getResourceAsStream(ROOT + name), name);
  }

  static String urlOf(String name) {
    return ROOT + name + "?v=" + VERSION;
  }

  @Override
  public Set<String> paths() {
    return Set.of(ROOT);
  }

  @Override
  public Audience audience() {
    return Audience.PUBLIC;
  }

  @Override
  public Reply answer(Exchange exchange) {
    String name = exchange.path().substring(ROOT.length());
    String type = TYPES.get(name);
    if (type == null) {
      return failure(HttpStatus.NOT_FOUND_404, "The console has no such file.");
    }
    boolean isOfThisRelease = exchange.query().is("v", VERSION);
    Reply reply = Reply.of(type, new Reply.Bytes(open(name)));
    return isOfThisRelease
        ? reply.withHeader("Cache-Control", "max-age=31536000, immutable")
        : reply;
  }

  @Override
  public Reply failure(int status, String message) {
    return Reply.text(message + "\n").withStatus(status);
  }
}
