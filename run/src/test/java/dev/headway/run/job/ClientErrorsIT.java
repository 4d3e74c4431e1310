package dev.headway.run.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.run.harness.SharedServer;
import dev.headway.testing.Postgres;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Client;
import dev.headway.testing.server.ProjectFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The reason of a job in which a real client fails. */
@ExtendWith(SharedServer.class)
class ClientErrorsIT {
  private static String reasonOf(Client client, String command) throws Exception {
    ProjectFiles project =
        ProjectFiles.script(command, "env.LC_ALL=C")
            .file(
                "load.sql",
                "CREATE TABLE a (i int PRIMARY KEY);\nINSERT INTO a VALUES (1), (1);\n");
    return client.start(project, "job").ends("FAILED").reason("job");
  }

  @Test
  void psqlsErrorIsTheReason(Client client) throws Exception {
    Prerequisites.require("PostgreSQL", Postgres.isInstalled());
    Prerequisites.require("psql");
    try (Postgres postgres = new Postgres()) {
      String psql = "psql -X '" + postgres.newDatabase().replaceFirst("^jdbc:", "") + "' ";

      assertThat(reasonOf(client, psql + "-c 'SELECT * FROM nope'"))
          .isEqualTo("ERROR:  relation \"nope\" does not exist (exit code 1)");
      assertThat(reasonOf(client, psql + "-v ON_ERROR_STOP=1 -f load.sql"))
          .startsWith("psql:load.sql:2: ERROR:  duplicate key value")
          .contains("Key (i)=(1) already exists.");
      assertThat(reasonOf(client, psql.replace("user=", "user=not_") + "-c 'SELECT 1'"))
          .contains("FATAL:  role \"not_headway\" does not exist");
    }
  }

  @Test
  void curlsErrorIsTheReason(Client client) throws Exception {
    Prerequisites.require("curl");

    assertThat(reasonOf(client, "curl -fsS file:///no/such/file")).startsWith("curl: (37) ");
  }
}
