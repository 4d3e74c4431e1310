package dev.headway.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A key store with one self-signed certificate, and that certificate as a PEM file. */
public record SelfSignedCertificate(Path keyStore, Path pem) {
  public static final String PASSWORD = "changeit";

  /**
   * Creates the files in a folder. The names are alternative names such as {@code ip:127.0.0.1}.
   */
  public static SelfSignedCertificate create(Path folder, String... names) throws Exception {
    Path own = Files.createTempDirectory(folder, "certificate");
    SelfSignedCertificate certificate =
        new SelfSignedCertificate(own.resolve("keys.p12"), own.resolve("certificate.pem"));
    List<String> generate =
        new ArrayList<>(
            List.of(
                "-genkeypair",
                "-alias",
                "own",
                "-keyalg",
                "EC",
                "-dname",
                "CN=Unknown",
                "-ext",
                "bc"));
    if (names.length > 0) {
      generate.addAll(List.of("-ext", "san=" + String.join(",", names)));
    }
    certificate.keytool(generate);
    certificate.keytool(
        List.of("-exportcert", "-alias", "own", "-rfc", "-file", certificate.pem.toString()));
    return certificate;
  }

  /** Returns the SHA-256 fingerprint, as keytool prints it. */
  public String fingerprint() throws Exception {
    return Pattern.compile("(\\p{XDigit}{2}:){31}\\p{XDigit}{2}")
        .matcher(keytool(List.of("-list")))
        .results()
        .findFirst()
        .orElseThrow()
        .group();
  }

  /** Returns a context that presents the certificate, and trusts only it. */
  public SSLContext context() throws Exception {
    return contextOf(load());
  }

  /** Returns a context that presents a new certificate for a name, which this one has signed. */
  public SSLContext issue(String name) throws Exception {
    keytool(
        List.of(
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=Issued",
            "-ext",
            "san=" + name,
            "-alias",
            "issued",
            "-signer",
            "own"));
    KeyStore store = load();
    store.deleteEntry("own");
    return contextOf(store);
  }

  private KeyStore load() throws Exception {
    return KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray());
  }

  private static SSLContext contextOf(KeyStore store) throws Exception {
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, PASSWORD.toCharArray());
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  private String keytool(List<String> arguments) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/keytool",
                "-keystore",
                keyStore.toString(),
                "-storepass",
                PASSWORD));
    command.addAll(arguments);
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(output);
    }
    return output;
  }
}
