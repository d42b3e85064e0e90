import { render } from "preact";
import { App } from "./app.tsx";
import { ignoreSecondClicks, rememberScrolling } from "./browser-fixes.ts";

ignoreSecondClicks();
rememberScrolling();
render(<App />, document.body);
