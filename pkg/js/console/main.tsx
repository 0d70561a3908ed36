/** @jsxImportSource preact */
import { render } from "preact";
import { App } from "./app.js";
import { storedToken, takeTokenFromAddress } from "./token.js";

const token = takeTokenFromAddress() ?? storedToken();
render(<App firstToken={token} />, document.getElementById("console") as HTMLElement);
