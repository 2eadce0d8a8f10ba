import { render } from "preact";
import { App } from "./App";
import type { Engine } from "./engine/engine";
import "./styles/base.css";
import "./styles/board.css";
import "./styles/play.css";
import "./styles/review.css";
import "./styles/practice.css";
import "./styles/sideways.css";

export function start(engine: Engine): void {
  render(<App engine={engine} />, document.getElementById("app") ?? document.body);
}
