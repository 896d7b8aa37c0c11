// For a server that puts the first view into #app.
import { renderToString } from "react-dom/server";
import { App } from "./App";

export const render = () => renderToString(<App />);
