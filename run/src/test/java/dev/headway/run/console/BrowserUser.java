package dev.headway.run.console;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import dev.headway.testing.Chromium;
import dev.headway.testing.server.Await;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A user at a browser, who finds elements by their roles and labels as a screen reader does. */
final class BrowserUser implements AutoCloseable {
  private static final int MAX_TAB_PRESSES = 80;

  /** What the page has logged as an error or thrown, and any request that left the server. */
  final List<String> faults = new ArrayList<>();

  final Page page;
  private final String url;

  BrowserUser(Page page, String url) {
    this.page = page;
    this.url = url;
    page.setDefaultTimeout((double) Await.TIMEOUT.toMillis());
    page.onPageError(faults::add);
    page.onConsoleMessage(
        message -> {
          if (message.type().equals("error")) {
            faults.add(message.text());
          }
        });
    page.onRequest(
        request -> {
          if (!request.url().startsWith(url + "/")) {
            faults.add("A request for " + request.url());
          }
        });
  }

  void open(String address) {
    page.navigate(url + address);
  }

  void logIn(String address, String user, String password) {
    open(address);
    Chromium.logIn(page, user, password);
    link("Overview").waitFor();
  }

  Locator link(String name) {
    return named(page.locator("body"), AriaRole.LINK, name);
  }

  Locator button(String name) {
    return named(page.locator("body"), AriaRole.BUTTON, name);
  }

  Locator field(String label) {
    return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
  }

  Locator row(String text) {
    return page.getByRole(AriaRole.ROW).filter(new Locator.FilterOptions().setHasText(text));
  }

  /** Returns the card that has this heading. */
  Locator section(String title) {
    return page.locator("section")
        .filter(
            new Locator.FilterOptions()
                .setHas(
                    page.getByRole(AriaRole.HEADING, new Page.GetByRoleOptions().setName(title))));
  }

  Locator chart(String label) {
    return named(content(), AriaRole.GROUP, label);
  }

  Locator heading() {
    return content().locator("h1");
  }

  /** Presses Tab until the element has the focus, and fails if it never gets it. */
  void tabTo(Locator element) {
    element.waitFor();
    for (int presses = 0;
        !(boolean) element.evaluate("element => element === document.activeElement");
        presses++) {
      if (presses == MAX_TAB_PRESSES) {
        throw new AssertionError("The keyboard does not reach " + element);
      }
      page.keyboard().press("Tab");
    }
  }

  Locator content() {
    return page.getByRole(AriaRole.MAIN);
  }

  Locator dialog() {
    return page.getByRole(AriaRole.DIALOG);
  }

  Locator log() {
    return page.getByRole(AriaRole.LOG);
  }

  void confirm(String verb) {
    named(dialog(), AriaRole.BUTTON, verb).click();
  }

  void choose(String name, byte[] content) {
    dialog()
        .locator("input[type=file]")
        .setInputFiles(new FilePayload(name, "application/octet-stream", content));
  }

  /** Drops a file on the page. */
  void drop(String name, byte[] content) {
    page.evaluate(
        """
        ([name, base64]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        List.of(name, Base64.getEncoder().encodeToString(content)));
  }

  /**
   * The browser logs every failed request as an error, so a test that expects one removes it here.
   */
  void expectRefusal(int status) {
    page.waitForCondition(() -> faults.removeIf(fault -> fault.contains("status of " + status)));
  }

  private static Locator named(Locator within, AriaRole role, String name) {
    return within.getByRole(role, new Locator.GetByRoleOptions().setName(name).setExact(true));
  }

  @Override
  public void close() {
    page.context().close();
  }
}
