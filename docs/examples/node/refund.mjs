// Usage: CHI_TOKEN=$(chi token) node refund.mjs 1042. Kill it at any time, and run it again.
import { createInterface } from "node:readline/promises";
import { Chi } from "chi-sdk";

const { CHI_URL: baseUrl = "http://127.0.0.1:4567", CHI_TOKEN: token } = process.env;
const orders = { 1042: { item: "teapot", price: 30, arrived: "broken" } };
const clerk = createInterface(process.stdin, process.stdout);
const parameters = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };
const tools = {
  get_order: { description: "Find an order by number.", parameters, run: (a) => orders[a.text] },
  ask_clerk: { description: "Ask the clerk.", parameters, run: (a) => clerk.question(a.text) },
};

const order = process.argv[2];
const session = { dir: process.cwd(), instructions: "Refund nothing until the clerk agrees." };
const options = { tools, idempotencyKey: `refund-${order}` };
const outcome = await new Chi({ baseUrl, token }).ask(session, `Refund order ${order}?`, options);

console.log(outcome.text ?? outcome.detail);
clerk.close();
