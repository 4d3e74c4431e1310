package dev.headway.run.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.deque.html.axecore.playwright.AxeBuilder;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Looks at pages in one colour scheme and at one width, and collects what is wrong with them. If
 * the system property console.screenshots names a folder, it also saves a picture of each.
 */
final class ConsoleAppearanceCheck {
  private static final Optional<Path> SCREENSHOTS =
      Optional.ofNullable(System.getProperty("console.screenshots")).map(Path::of);

  /**
   * Returns the parts that reach past the screen. A graph, a log or a row of tabs may scroll by
   * itself.
   */
  private static final String CUT_OFF =
      """
      () => [document.documentElement, ...document.querySelectorAll(".table, .card, dialog")]
        .filter((part) => part.scrollWidth > part.clientWidth + 1)
        .map((part) => `${part.tagName} ${part.className} is cut off`)""";

  final List<String> faults = new ArrayList<>();
  private final Page page;
  private final String mode;

  ConsoleAppearanceCheck(Page page, ColorScheme scheme, int width) {
    this.page = page;
    this.mode = scheme.name().toLowerCase(Locale.ROOT) + "-" + width;
    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
    page.setViewportSize(width, 800);
  }

  static boolean savesScreenshots() {
    return SCREENSHOTS.isPresent();
  }

  /** Checks the page that is open, once it has loaded. */
  void check(String name) {
    page.locator("h1").waitFor();
    assertThat(page.getByText("Loading…").or(page.locator(".chart:empty"))).hasCount(0);
    ((List<?>) page.evaluate(CUT_OFF)).forEach(fault -> faults.add(name + ": " + fault));
    new AxeBuilder(page)
        .setLegacyMode(true).analyze().getViolations().stream()
            .filter(rule -> rule.getImpact().matches("serious|critical"))
            .forEach(
                rule ->
                    faults.add(
                        "%s: %s %s"
                            .formatted(name, rule.getHelp(), rule.getNodes().get(0).getHtml())));
    SCREENSHOTS.ifPresent(
        folder ->
            page.screenshot(
                new Page.ScreenshotOptions()
                    .setFullPage(page.locator("dialog").count() == 0)
                    .setPath(folder.resolve(mode).resolve(name + ".png"))));
  }
}
