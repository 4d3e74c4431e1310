package dev.headway.run.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.Server;
import dev.headway.testing.Postgres;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Checks that a change and its audit entry are stored in one transaction. Database triggers record
 * the transactions in which each table is written.
 */
class AuditIT {
  private static final String NOTE_TRANSACTIONS =
      """
      CREATE TABLE writes (tx bigint, name text);
      CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN INSERT INTO writes VALUES (txid_current(), TG_TABLE_NAME); RETURN NULL; END $$;
      SELECT format('CREATE TRIGGER note AFTER INSERT OR UPDATE OR DELETE ON %I FOR EACH ROW EXECUTE FUNCTION note()', tablename)
        FROM pg_tables WHERE schemaname = 'public' AND tablename NOT IN ('writes', 'leader') \\gexec
      """;

  private static final String REFUSE_LONE_ENTRIES =
      """
      CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF NOT EXISTS (SELECT FROM writes WHERE tx = txid_current() AND name <> 'audit') THEN
          RAISE 'an entry apart from its change: %', NEW.message;
        END IF;
        RETURN NULL;
      END $$;
      CREATE CONSTRAINT TRIGGER refuse AFTER INSERT ON audit INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION refuse();
      """;

  @TempDir Path folder;
  private Rest admin;

  @Test
  void everyChangeIsStoredWithItsEntryOrNotAtAll() throws Exception {
    Prerequisites.require("PostgreSQL", Postgres.isInstalled());
    try (Postgres postgres = new Postgres();
        Server server =
            new Server(folder)
                .withSettings("headway.lease=30s")
                .start("--db", postgres.newDatabase())) {
      admin = server.rest();
      postgres.load(NOTE_TRANSACTIONS + REFUSE_LONE_ENTRIES);
      changeUsers();
      changeTheSite();
      changeAProject();
      String project = admin.newProject(ProjectFiles.script("sleep 600"));
      steer(project);

      String run = admin.submit(project, "job", "");
      admin.awaitStatus(run, "RUNNING");
      postgres.load("ALTER TABLE audit ADD CONSTRAINT refused CHECK (FALSE) NOT VALID");
      assertThat(admin.send("POST", run + "/pause", "").status()).isEqualTo(503);
      assertThat(admin.send("DELETE", "/projects/" + project, "").status()).isEqualTo(503);
      postgres.load("ALTER TABLE audit DROP CONSTRAINT refused");

      assertThat(admin.get(run).text("status")).isEqualTo("RUNNING");
      admin.get("/projects/" + project);
      audited("POST", run + "/kill", "");
      admin.awaitStatus(run, "KILLED");
    }
  }

  private void changeUsers() throws Exception {
    audited("PUT", "/users/ann", "{'password': 'long enough'}");
    Rest.Reply token = audited("POST", "/users/ann/tokens", "{'name': 'ci'}");
    audited("DELETE", "/users/ann/tokens/" + token.text("id"), "");
    Rest ann = admin.as("ann", "long enough");
    ann.post("/login", "");
    ann.put("/me/password", "{'current': 'long enough', 'password': 'longer still'}");
    audited("DELETE", "/users/ann", "");
  }

  private void changeTheSite() throws Exception {
    String worker = "/workers/" + admin.get("/workers").each("id").get(0);
    audited("POST", worker + "/drain", "");
    audited("POST", worker + "/resume", "");
    audited("PUT", "/queues/q", "{'weight': 2}");
    audited("DELETE", "/queues/q", "");
    audited("PUT", "/pools/p", "{'size': 2}");
    audited("DELETE", "/pools/p", "");
    audited("PUT", "/admission", "{'isOpen': false}");
    audited("PUT", "/admission", "{'isOpen': true}");
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Bundle-SymbolicName", "empty");
    ByteArrayOutputStream jar = new ByteArrayOutputStream();
    new JarOutputStream(jar, manifest).close();
    audited("POST", "/bundles", jar.toByteArray());
    audited("DELETE", "/bundles/empty", "");
  }

  private void changeAProject() throws Exception {
    String project = "/projects/sales";
    String flow = project + "/flows/job";
    String schedule = flow + "/schedules/default";
    String id = audited("POST", "/projects", "{'name': 'sales', 'description': 'A.'}").text("id");
    audited("POST", project + "/versions", ProjectFiles.script("true").zip());
    audited("POST", project + "/versions/1/restore", "");
    assertThat(admin.get(project + "/audit").each("message"))
        .containsExactly(
            "Version 2 is version 1 again.", "Uploaded version 1.", "Created the project sales.");
    audited("PATCH", project, "{'description': 'B.'}");
    audited("PUT", project + "/groups/g", "{'rights': ['READ']}");
    audited("PUT", project + "/proxy-users/etl", "");
    audited("PUT", project + "/secrets/s", "{'value': 'hunter2'}");
    audited("DELETE", project + "/secrets/s", "");
    audited("PUT", flow + "/jobs/job/override", "{'properties': {'command': 'true'}}");
    audited("PUT", schedule, "{'cron': '0 0 0 2 1 ? 2020,2099'}");
    audited("POST", schedule + "/pause", "");
    audited("POST", schedule + "/resume", "");
    audited("PUT", flow + "/lock", "{}");
    String backfill =
        audited("POST", flow + "/backfills", "{'from': '2020-01-02', 'to': '2020-01-02'}")
            .text("id");
    assertThat(admin.get("/audit?limit=1").body()).contains("Started backfill " + backfill);
    audited("POST", "/backfills/" + backfill + "/pause", "");
    audited("POST", "/backfills/" + backfill + "/cancel", "");
    audited("DELETE", schedule, "");
    audited("DELETE", project, "");
    audited("DELETE", "/deleted-projects/" + id, "");
  }

  private void steer(String project) throws Exception {
    String run = admin.submit(project, "job", "");
    admin.awaitStatus(run, "RUNNING");
    audited("POST", run + "/pause", "");
    audited("POST", run + "/resume", "");
    audited("POST", run + "/jobs/job/kill", "");
    Await.await().until(() -> admin.get(run).json().has("endTime"));

    List<String> before = entries();
    assertThat(admin.send("POST", run + "/pause", "").status()).isEqualTo(409);
    assertThat(
            admin
                .send("POST", "/projects", "{'name': '" + project + "', 'description': 'A.'}")
                .status())
        .isEqualTo(409);
    assertThat(admin.send("DELETE", "/projects/" + project + "/secrets/none", "").status())
        .isEqualTo(404);
    assertThat(entries()).as("after refusals").isEqualTo(before);
  }

  private Rest.Reply audited(String method, String path, String body) throws Exception {
    return audited(method, path, body.replace('\'', '"').getBytes(UTF_8));
  }

  private Rest.Reply audited(String method, String path, byte[] body) throws Exception {
    int before = entries().size();
    Rest.Reply reply = admin.send(method, path, body);
    assertThat(reply.status()).as("%s %s: %s", method, path, reply.body()).isLessThan(300);
    assertThat(entries()).as("%s %s", method, path).hasSize(before + 1);
    return reply;
  }

  private List<String> entries() throws Exception {
    return admin.get("/audit?limit=1000").each("id");
  }
}
