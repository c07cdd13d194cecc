import { render } from "preact";
import { App } from "./App";
import "./styles/theme.css";
import "./styles/layout.css";
import "./styles/controls.css";
import "./styles/data.css";
import "./styles/charts.css";

render(<App />, document.getElementById("app") as HTMLElement);
