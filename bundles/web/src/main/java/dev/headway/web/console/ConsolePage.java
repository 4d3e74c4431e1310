package dev.headway.web.console;

import dev.headway.http.Reply;

/** The single page in which the console runs. The console reads the URL to choose its view. */
public final class ConsolePage {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; worker-src 'self'; "
          + "base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

  private ConsolePage() {}

  /**
   * Returns the page with hidden markup. The markup is for programs that scrape pages, and can also
   * give the console its initial state.
   */
  public static Reply with(String hiddenMarkup) {
    return Reply.html(
            """
            <!DOCTYPE html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta name="color-scheme" content="light dark">
            <title>Headway</title>
            <link rel="icon" href="%s">
            <link rel="stylesheet" href="%s">
            <script type="module" src="%s"></script>
            <body>
            <noscript>The console needs JavaScript.</noscript>
            <div id="console"></div>
            <div hidden>
            %s</div>
            </html>
            """
                .formatted(
                    ConsoleAssets.urlOf("icon.svg"),
                    ConsoleAssets.urlOf("main.css"),
                    ConsoleAssets.urlOf("main.js"),
                    hiddenMarkup))
        .withHeader("Content-Security-Policy", POLICY)
        .withHeader("Referrer-Policy", "same-origin");
  }
}
