import { hydrate, mount } from "svelte";
import "../../frameworks.css";
import App from "./App.svelte";

const target = document.getElementById("app")!;
(target.hasChildNodes() ? hydrate : mount)(App, { target });
