import { render } from "preact";
import { App } from "./app.tsx";
import { onKey, onPointer } from "./lib/keys.ts";
import { followStore } from "./lib/live.ts";
import { applyPreferences, fetchLikelyWords } from "./lib/preferences.ts";
import { signIn } from "./lib/session.ts";
import "./styles/font.css";
import "./styles/all.css";

addEventListener("keydown", onKey);
addEventListener("pointerdown", onPointer);
fetchLikelyWords();
const owners = (await signIn())?.language ?? null;
await Promise.all([applyPreferences(owners), followStore()]);
render(<App />, document.body.appendChild(document.createElement("div")));
