package dev.headway.oidc;

import dev.headway.http.Reply;
import org.apache.commons.text.StringEscapeUtils;

/** The two pages that single sign-on shows outside the console. */
final class SignOnPages {
  private SignOnPages() {}

  static Reply failure(int status, String message) {
    return page(
            "The login failed",
            "<p role=\"alert\">%s</p>\n<p><a href=\"/\">Back to Headway</a></p>"
                .formatted(StringEscapeUtils.escapeHtml4(message)))
        .withStatus(status);
  }

  static Reply code(String code) {
    return page(
        "Your code for headway login",
        "<p>Paste this code into the <code>headway login</code> that you started yourself. Give it to nobody else.</p>\n<p><code id=\"code\">%s</code></p>"
            .formatted(code));
  }

  private static Reply page(String title, String body) {
    return Reply.html(
            """
        <!DOCTYPE html>
        <html lang="en">
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <meta name="color-scheme" content="light dark">
        <title>%1$s · Headway</title>
        <main>
        <h1>%1$s</h1>
        %2$s
        </main>
        </html>
        """
                .formatted(title, body))
        .withHeader("Referrer-Policy", "no-referrer");
  }
}
