import { render } from "preact";
import { Account } from "./state/account.ts";
import { dropSecondClicks } from "./state/double-click.ts";
import { App } from "./views/app.tsx";

dropSecondClicks();

const account = new Account();
account.start();
render(<App account={account} />, document.body);
