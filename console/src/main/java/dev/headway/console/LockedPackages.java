package dev.headway.console;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.file.PathUtils;

/** The packages that package-lock.json pins, fetched into node_modules as npm would. */
final class LockedPackages {
  private static final String MODULES = "node_modules/";
  private static final String REGISTRY =
      System.getenv().getOrDefault("npm_config_registry", "https://registry.npmjs.org");

  private final Path project;
  private final JsonObject locked;

  LockedPackages(Path project) throws IOException {
    this.project = project;
    this.locked = read(project.resolve("package-lock.json")).getAsJsonObject("packages");
  }

  /** Returns the packages that are bundled into the console, without the build tools. */
  List<String> libraries() {
    return locked.keySet().stream()
        .filter(path -> path.startsWith(MODULES) && !locked.getAsJsonObject(path).has("dev"))
        .map(path -> path.substring(MODULES.length()))
        .toList();
  }

  /** Downloads the package if it is missing, and returns its folder. */
  Path fetch(String name) throws IOException {
    JsonObject pin = locked.getAsJsonObject(MODULES + name);
    if (pin == null) {
      throw new IOException(
          "package-lock.json has no " + name + ", so the console cannot be built on this machine.");
    }
    Path folder = project.resolve(MODULES + name);
    Path manifest = folder.resolve("package.json");
    if (!Files.exists(manifest) || !read(manifest).get("version").equals(pin.get("version"))) {
      // Unpacked in a temporary folder, so that an interrupted build leaves no partial package.
      Path draft =
          Files.createTempDirectory(Files.createDirectories(project.resolve(MODULES)), ".draft");
      unpack(download(name, pin), draft);
      FileUtils.deleteDirectory(folder.toFile());
      FileUtils.moveDirectory(draft.toFile(), folder.toFile());
    }
    return folder;
  }

  private static byte[] download(String name, JsonObject pin) throws IOException {
    String file =
        name.substring(name.indexOf('/') + 1) + "-" + pin.get("version").getAsString() + ".tgz";
    byte[] archive =
        IOUtils.toByteArray(
            URI.create(REGISTRY.replaceFirst("/$", "") + "/" + name + "/-/" + file));
    String integrity = "sha512-" + Base64.getEncoder().encodeToString(DigestUtils.sha512(archive));
    if (!integrity.equals(pin.get("integrity").getAsString())) {
      throw new IOException(file + " does not have the checksum that package-lock.json gives.");
    }
    return archive;
  }

  private static void unpack(byte[] archive, Path folder) throws IOException {
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(new GZIPInputStream(new ByteArrayInputStream(archive)))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        if (entry.isFile()) {
          // All of a package is inside one folder.
          entry.setName(entry.getName().substring(entry.getName().indexOf('/') + 1));
          Path file = entry.resolveIn(folder);
          PathUtils.createParentDirectories(file);
          Files.copy(tar, file);
          file.toFile().setExecutable((entry.getMode() & 0100) != 0);
        }
      }
    }
  }

  private static JsonObject read(Path file) throws IOException {
    return JsonParser.parseString(Files.readString(file)).getAsJsonObject();
  }
}
