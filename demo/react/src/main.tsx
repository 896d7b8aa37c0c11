import { StrictMode } from "react";
import { createRoot, hydrateRoot } from "react-dom/client";
import "../../frameworks.css";
import { App } from "./App";

const target = document.getElementById("app")!;
const app = (
  <StrictMode>
    <App />
  </StrictMode>
);
if (target.hasChildNodes()) hydrateRoot(target, app);
else createRoot(target).render(app);
