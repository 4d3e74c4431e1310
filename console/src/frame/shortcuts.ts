import { useEffect } from "preact/hooks";
import { PROJECTS } from "../navigation/links";
import { navigate } from "../navigation/location";

export const DESTINATIONS = [
  { title: "Overview", address: "/index", key: "o" },
  { title: "Projects", address: PROJECTS, key: "p" },
  { title: "History", address: "/history", key: "h" },
  { title: "Timeline", address: "/schedule", key: "t" },
  { title: "Admin", address: "/admin", key: "a" },
];

/** The key / focuses the page's search, and g followed by a letter opens another page. */
export function useShortcuts(): void {
  useEffect(() => {
    let before = "";
    function press(event: KeyboardEvent): void {
      const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
      if (isTyping || event.ctrlKey || event.metaKey || event.altKey) {
        return;
      }
      const destination = before === "g" ? DESTINATIONS.find(({ key }) => key === event.key) : undefined;
      before = event.key;
      if (destination) {
        navigate(destination.address);
      } else if (event.key === "/") {
        event.preventDefault();
        (
          document.querySelector<HTMLElement>(".log input") ?? document.querySelector<HTMLElement>("input[type=search]")
        )?.focus();
      }
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
}
