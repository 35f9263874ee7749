// Runs the main job at once, and puts its outcome on the page or the console.
import { mainJob } from "./main-job.js";

function show(outcome) {
  if (globalThis.document) globalThis.document.body.textContent = outcome;
  else console.log(outcome);
}

mainJob().then(show, (error) => show(`failed: ${error.stack}`));
