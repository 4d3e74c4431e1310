import { render } from "preact";
import "./styles/theme.css";
import "./styles/frame.css";
import "./styles/widgets.css";
import "./styles/charts.css";
import "./styles/graph.css";
import "./styles/log.css";
import { App } from "./frame/App";
import { followLinks } from "./navigation/location";
import { findUser, user } from "./state/session";
import { showToast } from "./state/toasts";

for (const notice of document.querySelectorAll("pre.notice")) {
  showToast(notice.textContent, "persistent");
}
if (document.getElementById("logged-out")) {
  user.set("nobody");
} else {
  void findUser();
}
followLinks();
render(<App />, document.getElementById("console") ?? document.body);
