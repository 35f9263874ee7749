// The other process of the test on Redis. It cuts the text on its input, prints the reply and ends.
import { text } from "node:stream/consumers";
import { createClient } from "redis";
import { conversation } from "./support.js";

const store = await createClient({ url: process.argv[2] }).connect();
console.log(await conversation([await text(process.stdin)], { readResult: { store } }).get());
store.destroy();
