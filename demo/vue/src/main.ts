import { createApp, createSSRApp } from "vue";
import "../../frameworks.css";
import App from "./App.vue";

const target = document.getElementById("app")!;
(target.hasChildNodes() ? createSSRApp : createApp)(App).mount(target);
