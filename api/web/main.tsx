import { render } from "preact";
import { Account } from "./state/account.ts";
import { App } from "./views/app.tsx";

const account = new Account();
account.start();
render(<App account={account} />, document.body);
