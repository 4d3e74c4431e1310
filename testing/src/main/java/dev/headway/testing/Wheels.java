package dev.headway.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Makes Python packages, so that tests need no package index. */
public final class Wheels {
  private Wheels() {}

  public static String fileName(String name, String version) {
    return "%s-%s-py3-none-any.whl".formatted(name, version);
  }

  /** Returns a wheel with one module, which has the package's name. */
  public static byte[] of(String name, String version, String code) throws IOException {
    String info = "%s-%s.dist-info/".formatted(name, version);
    Map<String, String> files = new TreeMap<>();
    files.put(name + ".py", code);
    files.put(
        info + "METADATA",
        "Metadata-Version: 2.1\nName: %s\nVersion: %s\n".formatted(name, version));
    files.put(info + "WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
    files.put(info + "RECORD", "");
    files.put(
        info + "RECORD",
        files.keySet().stream().map(file -> file + ",,\n").collect(Collectors.joining()));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        ZipEntry entry = new ZipEntry(file.getKey());
        // The same content must give the same bytes.
        entry.setTime(1_700_000_000_000L);
        zip.putNextEntry(entry);
        zip.write(file.getValue().getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }
}
