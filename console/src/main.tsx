import { render } from "preact";
import "./styles/theme.css";
import "./styles/frame.css";
import "./styles/widgets.css";
import "./styles/charts.css";
import "./styles/graph.css";
import "./styles/log.css";
import { App } from "./frame/App";
import { followLinks } from "./navigation/location";
import { notify } from "./state/notices";
import { findUser, user } from "./state/session";

for (const notice of document.querySelectorAll("pre.notice")) {
  notify(notice.textContent, "lasting");
}
if (document.getElementById("logged-out")) {
  user.set("nobody");
} else {
  void findUser();
}
followLinks();
render(<App />, document.getElementById("console") ?? document.body);
