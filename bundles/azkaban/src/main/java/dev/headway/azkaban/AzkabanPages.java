package dev.headway.azkaban;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.http.Exchange;
import dev.headway.http.Reply;
import dev.headway.internal.project.Project;
import dev.headway.web.console.ConsolePage;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Builds the console page, with the hidden markup that Azkaban's clients look for. */
final class AzkabanPages {
  private AzkabanPages() {}

  /**
   * Returns the login page. Clients recognise it by its exact comment and script line. The template
   * element keeps a browser from fetching that script.
   *
   * <p>A browser does not send the cookie when it follows a link from another site. In that case
   * the page is not marked as logged out, and the console checks the login again. That check also
   * tells the console where single sign-on starts.
   */
  static Reply login(Exchange exchange, boolean hasSingleSignOn) {
    boolean isCertain =
        !hasSingleSignOn
            && exchange
                .header("Sec-Fetch-Site")
                .filter(Set.of("none", "same-origin")::contains)
                .isPresent();
    return ConsolePage.with(
        """
        <template%s>
          <script type="text/javascript" src="/js/azkaban/view/login.js"></script>
        </template>
        <!-- /.login -->
        """
            .formatted(isCertain ? " id=\"logged-out\"" : ""));
  }

  static Reply console(AzkabanRequest request) {
    return projects(request, List.of());
  }

  /**
   * Returns the page with the projects and any flash messages from the previous reply. Each message
   * is shown once.
   */
  static Reply projects(AzkabanRequest request, List<Project> projects) {
    StringBuilder markup = new StringBuilder();
    List<FlashMessage> flashes =
        Arrays.stream(FlashMessage.values())
            .filter(flash -> flash.read(request).isPresent())
            .toList();
    flashes.forEach(
        flash ->
            markup.append(
                "<pre class=\"notice\">"
                    + Html.escape(flash.read(request).orElseThrow())
                    + "</pre>\n"));
    projects.forEach(project -> markup.append(summary(project)));
    Reply reply = ConsolePage.with(markup.toString());
    for (FlashMessage flash : flashes) {
      reply = flash.clear(reply);
    }
    return reply;
  }

  /** Clients read the user's name from the last line of the "project-last-modified" paragraph. */
  private static String summary(Project project) {
    return """
        <div class="project-info">
          <h2><a href="%s">%s</a></h2>
          <p>%s</p>
          <p class="project-last-modified">Last modified by
            %s.</p>
        </div>
        """
        .formatted(
            linkTo(project.name()),
            Html.escape(project.name()),
            Html.escape(project.description()),
            Html.escape(project.modifiedBy()));
  }

  static String linkTo(String project) {
    return "/manager?project=" + URLEncoder.encode(project, UTF_8);
  }
}
