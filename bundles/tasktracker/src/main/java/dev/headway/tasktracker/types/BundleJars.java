package dev.headway.tasktracker.types;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipInputStream;
import org.osgi.framework.Constants;

/** Checks and hashes a bundle's jar without running any of its code. */
final class BundleJars {
  private BundleJars() {}

  /**
   * Checks that a jar is an intact OSGi bundle. It reads every entry, so that corruption is found
   * now rather than when a job first needs some class.
   */
  static void check(Path jar) throws BadBundleException {
    Manifest manifest;
    try (JarFile file = new JarFile(jar.toFile());
        ZipInputStream entries =
            new ZipInputStream(new BufferedInputStream(Files.newInputStream(jar)))) {
      manifest = file.getManifest();
      while (entries.getNextEntry() != null) {
        entries.closeEntry();
      }
    } catch (IOException | IllegalArgumentException | SecurityException e) {
      throw new BadBundleException(
          "It is not a whole jar: it is damaged, or only part of it has been copied (%s)."
              .formatted(e.getMessage()));
    }
    if (manifest == null
        || manifest.getMainAttributes().getValue(Constants.BUNDLE_SYMBOLICNAME) == null) {
      throw new BadBundleException(
          "It is a plain jar, not an OSGi bundle: its manifest has no Bundle-SymbolicName. A library goes inside the bundle that uses it.");
    }
    // The symbolic name becomes part of a file name.
    if (!manifest
        .getMainAttributes()
        .getValue(Constants.BUNDLE_SYMBOLICNAME)
        .matches("\\w[\\w.-]{0,127} *(;.*)?")) {
      throw new BadBundleException(
          "Its Bundle-SymbolicName must have at most 128 characters, and only letters, digits, dots, '_' and '-'.");
    }
  }

  static String hash(Path jar) throws IOException {
    try (DigestInputStream in =
        new DigestInputStream(Files.newInputStream(jar), MessageDigest.getInstance("SHA-256"))) {
      in.transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(in.getMessageDigest().digest());
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
