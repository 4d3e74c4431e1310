package dev.headway.run.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A real MIT Kerberos KDC in a {@link Namespace}. The programs that it starts are configured for
 * its realm.
 */
public final class Kdc implements Host, AutoCloseable {
  public static final String REALM = "TEST.EXAMPLE";

  private final Namespace namespace;
  private final Path folder;
  private final Headway process;

  public Kdc(Namespace namespace, Path folder) throws Exception {
    for (String program : List.of("krb5kdc", "kadmin.local", "kinit")) {
      Prerequisites.require(program);
    }
    this.namespace = namespace;
    this.folder = Files.createDirectories(folder);
    Files.writeString(
        folder.resolve("krb5.conf"),
        """
        [libdefaults]
        default_realm = %s
        dns_lookup_kdc = false
        dns_lookup_realm = false
        dns_canonicalize_hostname = false
        rdns = false
        udp_preference_limit = 1
        clockskew = 3
        [realms]
        %1$s = {
        kdc = 127.0.0.1:8800
        kdc_listen = 127.0.0.1:8800
        kdc_tcp_listen = 127.0.0.1:8800
        database_name = %s/principals
        key_stash_file = %2$s/stash
        }
        [logging]
        kdc = STDERR
        """
            .formatted(REALM, folder));
    run("kdb5_util", "create", "-s", "-P", "master-key-of-the-test");
    process = start(folder, Map.of(), List.of("krb5kdc", "-n"));
    Await.await()
        .until(() -> process.errors().contains("commencing operation") || !process.isAlive());
    assertThat(process.isAlive()).as(process.errors()).isTrue();
  }

  /**
   * Creates principals whose tickets last for the given time, and returns their keytab, in a folder
   * of its own.
   */
  public Path keytab(String lifetime, String... principals) throws Exception {
    Path keytab = Files.createTempDirectory(folder, "keytab").resolve("site.keytab");
    for (String principal : principals) {
      run("kadmin.local", "addprinc", "-randkey", "-maxlife", lifetime, principal);
      run("kadmin.local", "ktadd", "-k", keytab.toString(), principal);
    }
    return keytab;
  }

  private void run(String... command) throws Exception {
    Headway.Result result = start(folder, Map.of(), List.of(command)).finishEngine();
    assertThat(result.exitCode()).as("%s", result).isZero();
  }

  /** The variables that tell Kerberos's programs and every JVM of the realm. */
  public Map<String, String> environment() {
    String configuration = folder.resolve("krb5.conf").toString();
    return Map.of(
        "KRB5_CONFIG",
        configuration,
        "KRB5_KDC_PROFILE",
        configuration,
        "JAVA_TOOL_OPTIONS",
        Headway.BRIEF_JVM + " -Djava.security.krb5.conf=" + configuration);
  }

  @Override
  public Headway start(Path directory, Map<String, String> environment, List<?> command)
      throws IOException {
    Map<String, String> all = new HashMap<>(environment());
    all.putAll(environment);
    return namespace.start(directory, all, command);
  }

  @Override
  public void close() {
    process.close();
  }
}
