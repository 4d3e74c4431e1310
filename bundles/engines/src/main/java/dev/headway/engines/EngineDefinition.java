package dev.headway.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.headway.core.jobtype.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;

/**
 * The definition of a pinned engine: the files of one folder under {@code engines} in a bundle.
 * They are the list of jars, and the scripts and configuration that are installed with the jars.
 */
record EngineDefinition(String name, SortedMap<String, byte[]> files) {
  private static final int FINGERPRINT_BYTES = 4;

  static EngineDefinition read(Bundle bundle, String folder) {
    SortedMap<String, byte[]> files = new TreeMap<>();
    for (URL entry : Collections.list(bundle.findEntries(folder, "*", true))) {
      if (!entry.getPath().endsWith("/")) {
        files.put(entry.getPath().substring(1 + folder.length()), bytes(entry));
      }
    }
    return new EngineDefinition(String.valueOf(Path.of(folder).getFileName()), files);
  }

  static byte[] bytes(URL entry) {
    try (InputStream in = entry.openStream()) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns the engine as installed in the given cache. The name of its home includes a hash of all
   * the definition's files, so different releases of Headway can share a cache.
   */
  Engine toEngine(Path cache) {
    String version = property("version");
    long bytes = lines("jars.lock").mapToLong(line -> Long.parseLong(line.split(" ", 3)[1])).sum();
    return new Engine(
        name,
        version,
        bytes,
        Integer.parseInt(property("newest.java")),
        cache.resolve(name + "-" + version + "-" + fingerprint(files.values())));
  }

  private String property(String key) {
    return lines("engine.properties")
        .filter(line -> line.startsWith(key + "="))
        .findFirst()
        .orElseThrow()
        .substring(key.length() + 1);
  }

  private Stream<String> lines(String file) {
    return new String(requireNonNull(files.get(file)), UTF_8).lines();
  }

  static String fingerprint(Collection<byte[]> contents) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      contents.forEach(digest::update);
      return HexFormat.of().formatHex(digest.digest(), 0, FINGERPRINT_BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
