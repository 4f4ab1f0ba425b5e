import "./trustedTypes";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/forms.css";
import "./styles/sections.css";
import "./features";
import { render } from "preact";
import { followAddress } from "./router";
import { applyPreferences } from "./settings/preferences";
import { connect } from "./state/live";
import { App } from "./views/App";
import { listenForKeys } from "./workspace/keys";

applyPreferences();
followAddress();
listenForKeys();
connect();
render(<App />, document.body);
