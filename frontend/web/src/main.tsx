import "./trustedTypes";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./features";
import { render } from "preact";
import { connect } from "./state/live";
import { App } from "./views/App";

connect();
render(<App />, document.body);
