package dev.headway.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.testing.server.InProcessServer;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.SharedInProcessServer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What holds for every route of the API: how lists are paged, and how a bad request is refused. */
@ExtendWith(SharedInProcessServer.class)
class RestConventionsIT {
  private static Rest admin;

  @BeforeAll
  static void logIn(InProcessServer server) throws Exception {
    admin = server.rest();
  }

  @Test
  void pagesMeetEndToEndWhateverIsAddedBetweenThem() throws Exception {
    String project = admin.newProject(ProjectFiles.of("job.job", "type=noop"));
    List<String> submitted = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      submitted.add(0, admin.submit(project, "job", "{'concurrency': 'ignore'}").substring(6));
    }
    String list = "/runs?limit=2&project=" + project;
    Rest.Reply page = admin.get(list);
    List<String> seen = new ArrayList<>(page.each("id"));
    while (page.json().has("next")) {
      admin.submit(project, "job", "{'concurrency': 'ignore'}");
      page = admin.get(list + "&after=" + page.text("next"));
      seen.addAll(page.each("id"));
    }
    assertThat(seen).isEqualTo(submitted);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      GET  | /runs/first        | ``                  | 400 | 'run' must be a whole number
      GET  | /runs/987654       | ``                  | 404 | no run 987654
      GET  | /runs?limit=0      | ``                  | 400 | 'limit'
      GET  | /runs?after=x      | ``                  | 400 | 'after'
      GET  | /runs?stauts=x     | ``                  | 400 | 'stauts' is not known
      GET  | /runs?flow=a&flow=b | ``                 | 400 | 'flow' is given more than once
          GET  | /runs?user=%FF     | ``                  | 400 | could not be read
      GET  | /nowhere           | ``                  | 404 | openapi.json
      PUT  | /projects          | ``                  | 405 | GET or POST
      POST | /projects          | {'name': 'p'}       | 400 | 'description' is missing
      POST | /projects          | name=p              | 400 | not valid JSON
      PUT  | /users/eve         | {'password': 'abc'} | 400 | 'password' is 8 to
      """)
  void aBadRequestGetsItsStatusAndASentence(
      String method, String path, String body, int status, String message) throws Exception {
    Rest.Reply reply = admin.send(method, path, body);
    assertThat(reply.status()).as(reply.body()).isEqualTo(status);
    assertThat(reply.text("error")).contains(message);
  }
}
