import { render } from "preact";
import { App } from "./app.tsx";
import { ignoreSecondClicks } from "./double-click.ts";
import { rememberScrolling } from "./scroll.ts";

ignoreSecondClicks();
rememberScrolling();
render(<App />, document.body);
